// Makes an input as short and as round as it can be while it still does the same.
#pragma once

#include <functional>

#include "mutators/codec.h"

namespace harnessgen {

struct ShrinkEffort {
  size_t tries = 1000;
  bool bisect = false;  // Also move each number as near to zero as it will go.
};

// `keeps` runs an input and says whether it still does what matters. It is called at most `effort.tries` times.
Bytes Shrink(Codec& codec, ByteView input, const std::function<bool(ByteView)>& keeps, ShrinkEffort effort);

// The value with only its first `digits` decimal digits.
Ordinal Rounded(const Shape& shape, Ordinal value, int digits);

}  // namespace harnessgen
