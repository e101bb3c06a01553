// The shapes of integers and reals, within the ranges that annotations give them.
#pragma once

#include "harnessgen/spec/spec.h"

namespace harnessgen {

// `bit_width` is that of a bit-field, or zero.
Shape ScalarShape(const Type& type, unsigned bit_width, const Policy& policy);

// Narrows a scalar shape to a kRange annotation. Throws if no value is left.
void Narrow(Shape& shape, const Annotation& annotation, const std::string& name);

// Limits a real to zero and the given magnitudes.
void LimitMagnitude(Shape& shape, const Interval& magnitudes);

}  // namespace harnessgen
