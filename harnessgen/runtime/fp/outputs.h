// Reads what a call left behind into a result: its value, the variables and arguments that it wrote, the memory that
// those lead to, and what was reported of it.
#pragma once

#include <string>

#include "harnessgen/runtime/fp/result.h"
#include "harnessgen/runtime/harnessgen_abi.h"
#include "mutators/codec.h"

namespace harnessgen::fp {

// `results` is the struct of results, in the layout of `codec`. With `names`, each value's name is added as a line.
void ReadOutputs(const hg_target& target, Codec& codec, ByteView input, const uint8_t* results, Result& result,
                 std::string* names);

}  // namespace harnessgen::fp
