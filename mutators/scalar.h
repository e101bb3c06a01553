// Integers and reals as ordinals, and their bits in an input.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "mutators/shape.h"

namespace harnessgen {

inline Ordinal Magnitude(Ordinal x) { return x < 0 ? -x : x; }

// The size is known at each call below, so that no call to memcpy is made: under a sanitizer those are slow.
inline uint64_t LoadBits(const uint8_t* at, unsigned width) {
  const auto load = [&](auto bits) {
    std::memcpy(&bits, at, sizeof bits);
    return uint64_t{bits};
  };
  return width == 1 ? *at : width == 4 ? load(uint32_t{}) : width == 8 ? load(uint64_t{}) : load(uint16_t{});
}

inline void StoreBits(uint8_t* at, unsigned width, uint64_t bits) {
  if (width == 1) {
    *at = bits;
  } else if (width == 4) {
    std::memcpy(at, &bits, 4);
  } else if (width == 8) {
    std::memcpy(at, &bits, 8);
  } else {
    std::memcpy(at, &bits, 2);
  }
}

inline Ordinal FromBits(const Shape& shape, uint64_t bits) {
  const unsigned spare = 64 - 8 * shape.width;
  const int64_t extended = static_cast<int64_t>(bits << spare) >> spare;
  if (shape.kind == Kind::kReal) return extended < 0 ? extended ^ (INT64_MAX >> spare) : extended;
  return shape.is_signed ? Ordinal{extended} : Ordinal{bits << spare >> spare};
}

inline uint64_t ToBits(const Shape& shape, Ordinal value) {
  const unsigned spare = 64 - 8 * shape.width;
  const uint64_t flip = shape.kind == Kind::kReal && value < 0 ? INT64_MAX >> spare : 0;
  return (static_cast<uint64_t>(value) ^ flip) << spare >> spare;
}

// The number that an ordinal stands for.
inline long double ToNumber(const Shape& shape, Ordinal value) {
  if (shape.kind != Kind::kReal) {
    return value < 0 ? static_cast<long double>(static_cast<int64_t>(value)) : static_cast<uint64_t>(value);
  }
  const uint64_t bits = ToBits(shape, value);
  return shape.width == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
}

// The nearest ordinal, which may lie outside the shape's range.
Ordinal FromNumber(const Shape& shape, long double number);

inline bool Allows(const Shape& shape, Ordinal value) {
  if (value < shape.low || value > shape.high) return false;
  return shape.least == 0 || value == 0 || (value < 0 ? ~value : value) >= shape.least;
}

// The nearest value that the shape allows.
Ordinal Clamp(const Shape& shape, Ordinal value);
// Spreads the values that the shape forbids over those that it allows.
Ordinal Fold(const Shape& shape, Ordinal value);

// Scalar shapes that allow every value of their width, NaNs included.
Shape IntegerShape(unsigned bytes, bool is_signed);
Shape RealShape(unsigned bytes);
bool AllowsEverything(const Shape& shape);

}  // namespace harnessgen
