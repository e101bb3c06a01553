#include "harnessgen/report/baseline.h"

#include "harnessgen/report/identity.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen {
namespace {

constexpr int kFormat = 1;

bool HasText(const Json& entry, const char* key) {
  return entry.contains(key) && entry[key].is_string() &&
         entry[key].get<std::string>().find_first_not_of(" \t\r\n") != std::string::npos;
}

}  // namespace

Json ReadBaseline(const std::string& file) {
  const std::string name = file.empty() ? std::string(kBaselineName) : file;
  if (file.empty() && !fs::exists(name)) return Json::array();
  Json entries = ReadJson(name, kFormat).value("accepted", Json());
  if (!entries.is_array()) throw Error("{} is no baseline: it has no list named \"accepted\"", name);
  for (size_t index = 0; index < entries.size(); ++index) {
    for (const char* key : {"fingerprint", "reason"}) {
      if (!HasText(entries[index], key)) throw Error("{}: entry {} has no {}", name, index + 1, key);
    }
  }
  return entries;
}

void ApplyBaseline(const Json& baseline, Report& report) {
  std::map<std::string, std::string> reasons;
  for (const Json& entry : baseline) reasons[entry["fingerprint"]] = entry["reason"];
  for (Finding& finding : std::exchange(report.findings, {})) {
    const auto reason = reasons.find(finding.fingerprint);
    if (reason != reasons.end()) finding.extra["reason"] = reason->second;
    (reason == reasons.end() ? report.findings : report.accepted).push_back(std::move(finding));
  }
}

void Accept(const std::vector<Finding>& findings, const std::string& reason, const fs::path& file) {
  // In a fixed order, so that branches which accept different findings seldom conflict.
  std::map<std::string, Json> entries;
  for (const Json& entry : fs::exists(file) ? ReadBaseline(file) : Json::array()) entries[entry["fingerprint"]] = entry;
  for (const Finding& finding : findings) {
    const Json entry = {
        {"fingerprint", finding.fingerprint}, {"rule", finding.rule},
        {"target", finding.target},           {"file", finding.file.empty() ? "" : ProjectPath(finding.file).string()},
        {"message", finding.message},         {"reason", reason}};
    if (!HasText(entry, "reason")) throw Error("say why the finding is acceptable, with --reason TEXT");
    entries[finding.fingerprint] = entry;
  }
  Json json = {{"format", kFormat}, {"accepted", Json::array()}};
  for (const auto& [fingerprint, entry] : entries) json["accepted"].push_back(entry);
  WriteJson(fs::weakly_canonical(file), json);
}

}  // namespace harnessgen
