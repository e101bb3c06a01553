// The checked-in list of accepted findings, each with its reason. Only the others fail a run.
#pragma once

#include "harnessgen/report/report.h"

namespace harnessgen {

inline constexpr std::string_view kBaselineName = "harnessgen-baseline.json";

// Moves the findings that `baseline` lists to the report's accepted ones.
void ApplyBaseline(const Json& baseline, Report& report);

// The entries of a baseline file. With no name it is kBaselineName here, which need not exist.
Json ReadBaseline(const std::string& file);

// Adds findings to a baseline file, which is made if need be. One that it has already gets the new reason.
void Accept(const std::vector<Finding>& findings, const std::string& reason, const fs::path& file);

}  // namespace harnessgen
