// The commands that belong to no one check.
#pragma once

#include "harnessgen/cli/command.h"

namespace harnessgen::campaign {

cli::Command ShowCommand();
cli::Command DoctorCommand();

}  // namespace harnessgen::campaign
