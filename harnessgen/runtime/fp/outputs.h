// Reads what a call left behind into a result: its value, the variables and arguments that it wrote, and its output.
#pragma once

#include <string>

#include "harnessgen/runtime/fp/result.h"
#include "mutators/codec.h"

namespace harnessgen::fp {

// `results` is the struct of results, in the layout of `codec`. With `names`, each value's name is added as a line.
void ReadOutputs(Codec& codec, ByteView input, const uint8_t* results, Result& result, std::string* names);

// What hg_fp_watch has read since this was last called is among the outputs.
void ForgetWatched();

// From the first call on, standard output is kept. Returns what was written to it since the last call.
std::string_view TakePrinted();

}  // namespace harnessgen::fp
