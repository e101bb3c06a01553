// The check itself: for each build and target, search, confirm and report.
#pragma once

#include "harnessgen/ct/options.h"
#include "harnessgen/report/report.h"

namespace harnessgen::ct {

Report Examine(const Options& options);

// The findings, and under --matrix the grid.
void Print(const Report& report, const Options& options);

// Where a build's objects and programs go.
fs::path WorkFolder(const Options& options, const Build& build);

}  // namespace harnessgen::ct
