// The check itself: for each build and target, search, confirm and report.
#pragma once

#include "harnessgen/ct/options.h"

namespace harnessgen::ct {

// Returns the exit status.
int RunCheck(const Options& options);

// Where a build's objects and programs go.
fs::path WorkFolder(const Options& options, const Build& build);

}  // namespace harnessgen::ct
