// What surrounds a run of any check: the claim on its output folder, the baseline, and its part in a larger run.
#pragma once

#include "harnessgen/cli/check.h"

namespace harnessgen::cli {

// `harnessgen NAME`.
Command RunCommand(const Check& check);

// `harnessgen merge`.
Command MergeCommand();

// `harnessgen accept`.
Command AcceptCommand();

}  // namespace harnessgen::cli
