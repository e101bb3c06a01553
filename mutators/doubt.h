// Which parts of an input the harness made up without the code's promise that they are valid. A crash that needs such
// a part is no finding: it shows a precondition that nobody stated.
#pragma once

#include <string>

#include "mutators/codec.h"

namespace harnessgen {

// The first such part, in words; empty if there is none.
std::string Doubt(const Codec& codec, const Sample& sample);

// A C expression for a field, in terms of the arguments: "list->next->value".
std::string PathOf(const Codec& codec, const Sample& sample, uint32_t field);

}  // namespace harnessgen
