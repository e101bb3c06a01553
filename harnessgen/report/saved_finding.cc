#include "harnessgen/report/saved_finding.h"

#include <algorithm>

#include "harnessgen/report/identity.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen {
namespace {

constexpr int kFindingFormat = 1;

Json Homes() {
  return {
      {"resources", Resource("").parent_path()}, {"llvm", LlvmProgram("").parent_path()}, {"project", ProjectRoot()}};
}

void Relocate(const SavedFinding& saved, Json& json) {
  if (json.is_string()) json = saved.Relocated(json.get<std::string>());
  if (!json.is_structured()) return;
  for (Json& part : json) Relocate(saved, part);
}

}  // namespace

fs::path SaveFinding(Finding& finding, std::string_view cause, const Json& recipe, const fs::path& output) {
  const std::string identity = Fingerprint(fmt::format("{}\n{}\n{}", finding.rule, finding.target, cause));
  std::string name = fmt::format("{}-{}", finding.rule, identity.substr(0, 8));
  std::ranges::replace(name, '/', '-');
  fs::path folder = output / "findings" / name;
  finding.id = name;
  finding.replay = ReplayCommand(folder);
  if (finding.fingerprint.empty())
    Identify(finding, finding.target + '\n' + Anchor(finding.file, finding.line, finding.column));
  WriteJson(folder / "finding.json", {{"format", kFindingFormat},
                                      {"finding", ToJson(finding)},
                                      {"recipe", recipe},
                                      {"homes", Homes()},
                                      {"source", ProjectPath(finding.file.empty() ? "." : finding.file)}});
  return folder;
}

std::string ReplayCommand(const fs::path& folder) { return ShellJoin({OwnCommand(), "replay", folder}); }

SavedFinding LoadFinding(const fs::path& folder) {
  if (!fs::exists(folder / "finding.json")) {
    throw Error("{} is not a finding: a finding is a folder that holds finding.json", folder.string());
  }
  const Json json = ReadJson(folder / "finding.json", kFindingFormat);
  SavedFinding saved{.finding = FindingFromJson(json.at("finding")), .recipe = json.at("recipe"), .folder = folder};
  // This is a checkout of the same project if it has the finding's file.
  const fs::path source = json.at("source").get<std::string>();
  const bool checkout = source.is_relative() && fs::exists(ProjectRoot() / source);
  const Json homes = Homes();
  for (const auto& [name, home] : homes.items()) {
    const Json& old = json.at("homes").at(name);
    if (old != "/" && (name != "project" || checkout)) saved.moves.emplace_back(old, home);
  }
  saved.finding.file = saved.Relocated(saved.finding.file);
  Relocate(saved, saved.recipe);
  return saved;
}

std::string SavedFinding::Relocated(std::string_view text) const {
  std::string moved;
  while (!text.empty()) {
    const auto move = std::ranges::find_if(moves, [&](const auto& x) {
      return text.starts_with(x.first) && (text.size() == x.first.size() || text[x.first.size()] == '/');
    });
    // A longer path may end alike, but a flag such as -I may come first.
    const bool whole = move != moves.end() && moved.find('/', moved.find_last_of(" \"'=,\n") + 1) == std::string::npos;
    moved += whole ? std::string_view(move->second) : text.substr(0, 1);
    text.remove_prefix(whole ? move->first.size() : 1);
  }
  return moved;
}

bool DescribesFolder(const fs::path& path) {
  return path.extension() == ".json" && fs::is_directory(fs::path(path).replace_extension());
}

std::vector<SavedFinding> LoadFindings(const fs::path& output) {
  std::vector<SavedFinding> findings;
  std::error_code absent;
  for (const fs::path& folder : fs::directory_iterator(output / "findings", absent)) {
    if (fs::exists(folder / "finding.json")) findings.push_back(LoadFinding(folder));
  }
  return findings;
}

}  // namespace harnessgen
