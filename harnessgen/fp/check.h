// fp: finds the inputs on which two builds of a function take different branches.
#pragma once

#include "harnessgen/cli/check.h"

namespace harnessgen::fp {

cli::Check MakeCheck();

}  // namespace harnessgen::fp
