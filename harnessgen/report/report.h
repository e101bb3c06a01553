// What a check found, in the one form that all checks share, and report.json, which stores it.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "harnessgen/toolchain/files.h"

namespace harnessgen {

using Json = nlohmann::ordered_json;

struct Finding {
  std::string rule;  // Such as "cover/crash".
  std::string target;
  std::string file;
  unsigned line = 0, column = 0;  // 0 where unknown.
  std::string message;
  std::string replay;                                        // A shell command; SaveFinding sets it.
  std::vector<std::pair<std::string, std::string>> details;  // Labelled lines, printed below the source line.
  Json extra = Json::object();                               // Fields that only this check has.
  std::string id;                                            // The name of its folder; SaveFinding sets it.
  std::string fingerprint;  // The same in other commits and checkouts; SaveFinding sets it unless the check has.
};

struct TargetResult {
  std::string name;
  uint64_t executions = 0;
  double seconds = 0;
  std::string problem;   // Why it could not be checked, or not in full. Empty if it was.
  bool skipped = false;  // Nobody named it and no harness can be made, so `problem` does not fail the run.
  Json extra = Json::object();
};

struct Report {
  std::string check;
  std::vector<TargetResult> targets;
  std::vector<Finding> findings;
  Json extra = Json::object();
  std::vector<Finding> accepted;  // By the baseline. Each has a "reason".
};

// Ends a run that rightly has no target, as under --changed. Its report has the reason as "idle".
struct NothingToCheck : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// False if a target could not be checked, or if none was and the run is not idle.
bool IsComplete(const Report& report);

// 1 if there are findings; else 2 if the report is not complete; else 0.
int ExitStatus(const Report& report);

// Writes OUTPUT/report.json.
void WriteReport(const Report& report, const fs::path& output);
Report ReadReport(const fs::path& file);

Json ToJson(const Report& report);
Json ToJson(const Finding& finding);
Finding FindingFromJson(const Json& json);

// JSON files that have a "format" field. Reading refuses a format newer than `format`.
void WriteJson(const fs::path& file, const Json& json);
Json ReadJson(const fs::path& file, int format);

}  // namespace harnessgen
