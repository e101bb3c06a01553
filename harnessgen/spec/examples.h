// Turns the argument lists that a spec gives as examples into inputs.
#pragma once

#include "harnessgen/spec/spec.h"

namespace harnessgen {

std::vector<Bytes> EncodeExamples(const Spec& spec);

}  // namespace harnessgen
