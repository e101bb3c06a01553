// harnessgen cc: stands in for a compiler in a project's own build, so that its objects and archives can be checked.
#pragma once

#include "harnessgen/cli/command.h"

namespace harnessgen::ct {

cli::Command CcCommand();

// `command` is the compiler and its arguments. Returns the compiler's exit status.
int WrapCompiler(std::vector<std::string> command);

}  // namespace harnessgen::ct
