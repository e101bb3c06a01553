// Shortcuts for code that compares part of a buffer with something: find one operand in the input, put the other there.
#pragma once

#include <vector>

#include "mutators/codec.h"
#include "mutators/distance.h"
#include "mutators/random.h"

namespace harnessgen {

// For strcmp and its kin.
std::vector<Bytes> SubstituteText(const Codec& codec, const Sample& sample, const Comparison& comparison,
                                  Random& random);

// For an integer that was assembled from bytes, in either order, or parsed from digits.
std::vector<Bytes> SubstituteNumber(const Codec& codec, const Sample& sample, const Demand& demand, Random& random);

}  // namespace harnessgen
