// The whole of a run: from sources to tests, findings and reports.
#pragma once

#include "harnessgen/cover/subject.h"
#include "harnessgen/report/terminal.h"

namespace harnessgen::cover {

// Prints each target's coverage as it is known, and writes everything but report.json.
Report Cover(const Options& options);

}  // namespace harnessgen::cover
