// A small program that shows a flip without harnessgen, and the script that builds and runs it both ways.
#pragma once

#include "harnessgen/fp/flips.h"

namespace harnessgen::fp {

// Returns the script, which is to be run from the folder that the check ran in.
fs::path WriteReproducer(const Flip& flip, const Inputs& inputs, const fs::path& folder);

}  // namespace harnessgen::fp
