#include "harnessgen/report/saved_finding.h"

#include <algorithm>

#include "harnessgen/report/identity.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen {
namespace {

constexpr int kFormat = 1;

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
  WriteJson(folder / "finding.json", {{"format", kFormat}, {"finding", ToJson(finding)}, {"recipe", recipe}});
  return folder;
}

std::string ReplayCommand(const fs::path& folder) { return ShellJoin({OwnCommand(), "replay", folder}); }

SavedFinding LoadFinding(const fs::path& folder) {
  if (!fs::exists(folder / "finding.json")) {
    throw Error("{} is not a finding: a finding is a folder that holds finding.json", folder.string());
  }
  const Json json = ReadJson(folder / "finding.json", kFormat);
  return {.finding = FindingFromJson(json.at("finding")), .recipe = json.at("recipe"), .folder = folder};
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
