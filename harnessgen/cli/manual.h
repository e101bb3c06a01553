// The man page and the shells' completions, written from the commands themselves.
#pragma once

#include "harnessgen/cli/command.h"

namespace harnessgen::cli {

// `harnessgen manual`, which describes `program` and itself.
Command ManualCommand(Command program);

}  // namespace harnessgen::cli
