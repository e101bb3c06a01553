// Joins the output folders of a run's shards, or of several runs of one check, into one.
#pragma once

#include "harnessgen/report/report.h"

namespace harnessgen {

// While this file is in an output folder, the report beside it is not that of the last run, or not of all of it.
inline constexpr std::string_view kUnfinishedMark = "unfinished";

// Beside a corpus's folder, under the folder's name with this ending: the names of the inputs that are worth keeping.
inline constexpr std::string_view kMinimalListEnding = ".minimal";
// An input whose name begins so shows a finding, and is always kept.
inline constexpr std::string_view kFindingPrefix = "finding-";

// Copies the findings, tests, coverage and minimal corpora of `folders` into `output`, and returns their one report.
// Each shard that is missing or did not finish is a target that could not be checked.
Report Merge(const std::vector<std::string>& folders, const fs::path& output);

}  // namespace harnessgen
