// `harnessgen cover`: which inputs reach every branch?
#pragma once

#include "harnessgen/cli/check.h"

namespace harnessgen::cover {

cli::Check MakeCheck();

}  // namespace harnessgen::cover
