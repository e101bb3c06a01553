#include "harnessgen/report/report.h"

#include <algorithm>

#include "harnessgen/toolchain/error.h"

namespace harnessgen {
namespace {

constexpr int kReportFormat = 1;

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

bool IsComplete(const Report& report) {
  const auto failed = [](const TargetResult& target) { return !target.problem.empty() && !target.skipped; };
  // A shard, or a change, may well have only such targets as the whole run would skip.
  const bool part = report.extra.contains("idle") || report.extra.contains("shard") || report.extra.contains("changed");
  const bool none = std::ranges::all_of(report.targets, &TargetResult::skipped);
  return (part || !none) && std::ranges::none_of(report.targets, failed);
}

int ExitStatus(const Report& report) { return !report.findings.empty() ? 1 : IsComplete(report) ? 0 : 2; }

Json ToJson(const Finding& finding) {
  Json json = {{"rule", finding.rule},     {"target", finding.target},
               {"file", finding.file},     {"line", finding.line},
               {"column", finding.column}, {"message", finding.message},
               {"replay", finding.replay}, {"details", finding.details},
               {"id", finding.id},         {"fingerprint", finding.fingerprint}};
  json.update(finding.extra);
  return json;
}

Finding FindingFromJson(const Json& json) {
  Json rest = json;
  const auto id = Take<std::string>(rest, "id"), fingerprint = Take<std::string>(rest, "fingerprint");
  return {.rule = Take<std::string>(rest, "rule"),
          .target = Take<std::string>(rest, "target"),
          .file = Take<std::string>(rest, "file"),
          .line = Take<unsigned>(rest, "line"),
          .column = Take<unsigned>(rest, "column"),
          .message = Take<std::string>(rest, "message"),
          .replay = Take<std::string>(rest, "replay"),
          .details = Take<decltype(Finding::details)>(rest, "details"),
          .extra = rest,
          .id = id,
          .fingerprint = fingerprint};
}

Json ToJson(const Report& report) {
  Json json = {
      {"format", kReportFormat}, {"check", report.check}, {"targets", Json::array()}, {"findings", Json::array()}};
  for (const TargetResult& target : report.targets) json["targets"].push_back(ToJson(target));
  for (const Finding& finding : report.findings) json["findings"].push_back(ToJson(finding));
  for (const Finding& finding : report.accepted) json["accepted"].push_back(ToJson(finding));
  json.update(report.extra);
  return json;
}

void WriteReport(const Report& report, const fs::path& output) { WriteJson(output / "report.json", ToJson(report)); }

Report ReadReport(const fs::path& file) {
  Json json = ReadJson(file, kReportFormat);
  json.erase("format");
  Report report{.check = Take<std::string>(json, "check")};
  for (const Json& target : Take<Json>(json, "targets")) report.targets.push_back(TargetFromJson(target));
  for (const Json& finding : Take<Json>(json, "findings")) report.findings.push_back(FindingFromJson(finding));
  for (const Json& finding : Take<Json>(json, "accepted")) report.accepted.push_back(FindingFromJson(finding));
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
