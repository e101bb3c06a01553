// harnessgen ct: does the timing of a function, as the user's compiler built it, depend on a secret?
#pragma once

#include "harnessgen/cli/check.h"

namespace harnessgen::ct {

cli::Check MakeCheck();

}  // namespace harnessgen::ct
