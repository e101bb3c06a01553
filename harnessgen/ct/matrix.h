// The grid of verdicts for each target, compiler and optimisation level.
#pragma once

#include "harnessgen/ct/options.h"
#include "harnessgen/report/report.h"

namespace harnessgen::ct {

// A Markdown table and its legend. `builds` come in runs of kMatrixLevels.
std::string Matrix(const Report& report, const std::vector<Build>& builds);

}  // namespace harnessgen::ct
