#include "harnessgen/report/saved_finding.h"

#include <algorithm>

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
  finding.replay = ShellJoin({OwnCommand(), "replay", folder});
  WriteJson(folder / "finding.json", {{"format", kFormat}, {"finding", ToJson(finding)}, {"recipe", recipe}});
  return folder;
}

SavedFinding LoadFinding(const fs::path& folder) {
  if (!fs::exists(folder / "finding.json")) {
    throw Error("{} is not a finding: a finding is a folder that holds finding.json", folder.string());
  }
  const Json json = ReadJson(folder / "finding.json", kFormat);
  return {.finding = FindingFromJson(json.at("finding")), .recipe = json.at("recipe"), .folder = folder};
}

}  // namespace harnessgen
