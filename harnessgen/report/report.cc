#include "harnessgen/report/report.h"

#include <algorithm>

#include "harnessgen/toolchain/error.h"

namespace harnessgen {
namespace {

constexpr int kFormat = 1;

// Removes a field and returns it, so that what remains of an object is its `extra`.
template <typename T>
T Take(Json& object, const char* key) {
  T value = object.value(key, T{});
  object.erase(key);
  return value;
}

Json ToJson(const TargetResult& target) {
  Json json = {{"name", target.name}, {"executions", target.executions}, {"seconds", target.seconds}};
  if (!target.problem.empty()) json["problem"] = target.problem;
  if (target.skipped) json["skipped"] = true;
  json.update(target.extra);
  return json;
}

TargetResult TargetFromJson(Json json) {
  return {.name = Take<std::string>(json, "name"),
          .executions = Take<uint64_t>(json, "executions"),
          .seconds = Take<double>(json, "seconds"),
          .problem = Take<std::string>(json, "problem"),
          .skipped = Take<bool>(json, "skipped"),
          .extra = json};
}

}  // namespace

int ExitStatus(const Report& report) {
  if (!report.findings.empty()) return 1;
  const auto failed = [](const TargetResult& target) { return !target.problem.empty() && !target.skipped; };
  const bool none = std::ranges::all_of(report.targets, &TargetResult::skipped);
  return none || std::ranges::any_of(report.targets, failed) ? 2 : 0;
}

Json ToJson(const Finding& finding) {
  Json json = {{"rule", finding.rule},     {"target", finding.target},  {"file", finding.file},
               {"line", finding.line},     {"column", finding.column},  {"message", finding.message},
               {"replay", finding.replay}, {"details", finding.details}};
  json.update(finding.extra);
  return json;
}

Finding FindingFromJson(const Json& json) {
  Json rest = json;
  return {.rule = Take<std::string>(rest, "rule"),
          .target = Take<std::string>(rest, "target"),
          .file = Take<std::string>(rest, "file"),
          .line = Take<unsigned>(rest, "line"),
          .column = Take<unsigned>(rest, "column"),
          .message = Take<std::string>(rest, "message"),
          .replay = Take<std::string>(rest, "replay"),
          .details = Take<decltype(Finding::details)>(rest, "details"),
          .extra = rest};
}

void WriteReport(const Report& report, const fs::path& output) {
  Json json = {{"format", kFormat}, {"check", report.check}, {"targets", Json::array()}, {"findings", Json::array()}};
  for (const TargetResult& target : report.targets) json["targets"].push_back(ToJson(target));
  for (const Finding& finding : report.findings) json["findings"].push_back(ToJson(finding));
  json.update(report.extra);
  WriteJson(output / "report.json", json);
}

Report ReadReport(const fs::path& file) {
  Json json = ReadJson(file, kFormat);
  json.erase("format");
  Report report{.check = Take<std::string>(json, "check")};
  for (const Json& target : Take<Json>(json, "targets")) report.targets.push_back(TargetFromJson(target));
  for (const Json& finding : Take<Json>(json, "findings")) report.findings.push_back(FindingFromJson(finding));
  report.extra = json;
  return report;
}

void WriteJson(const fs::path& file, const Json& json) {
  WriteFile(file, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

Json ReadJson(const fs::path& file, int format) {
  try {
    Json json = Json::parse(ReadFile(file));
    if (const int found = json.at("format"); found > format) {
      throw Error("{} has format {}, from a newer harnessgen; this one reads up to {}", file.string(), found, format);
    }
    return json;
  } catch (const Json::exception& error) {
    throw Error("{} is not a file that harnessgen wrote: {}", file.string(), error.what());
  }
}

}  // namespace harnessgen
