// harnessgen.yaml, the checked-in file that holds a project's targets and options.
#pragma once

#include "harnessgen/cli/command.h"

namespace harnessgen::cli {

// Gives `command` the option --config, and its defaults from the file's section of the same name. `family` has every
// command that reads the file: an option that none of them has is a mistake.
Command Configured(Command command, const std::vector<Command>& family);

}  // namespace harnessgen::cli
