#include "mutators/scalar.h"

#include <cmath>

namespace harnessgen {

Ordinal FromNumber(const Shape& shape, long double number) {
  if (shape.kind == Kind::kReal) {
    return FromBits(shape, shape.width == 4 ? std::bit_cast<uint32_t>(static_cast<float>(number))
                                            : std::bit_cast<uint64_t>(static_cast<double>(number)));
  }
  if (std::isnan(number)) return 0;
  return static_cast<Ordinal>(std::clamp(number, -0x1p70L, 0x1p70L) + (number < 0 ? -0.5L : 0.5L));
}

Ordinal Clamp(const Shape& shape, Ordinal value) {
  value = std::clamp(value, shape.low, shape.high);
  if (Allows(shape, value)) return value;
  const Ordinal edge = value < 0 ? ~shape.least : shape.least;
  return Magnitude(value) < shape.least / 2 && Allows(shape, 0) ? 0 : std::clamp(edge, shape.low, shape.high);
}

Ordinal Fold(const Shape& shape, Ordinal value) {
  if (value < shape.low || value > shape.high) {
    const Ordinal span = shape.high - shape.low + 1;
    value = shape.low + ((value - shape.low) % span + span) % span;
  }
  if (Allows(shape, value)) return value;
  const Ordinal room = (value < 0 ? ~shape.low : shape.high) - shape.least + 1;
  if (room <= 0) return Clamp(shape, 0);
  return value < 0 ? ~(shape.least + ~value % room) : shape.least + value % room;
}

Shape IntegerShape(unsigned bytes, bool is_signed) {
  const Ordinal span = Ordinal{1} << (8 * bytes), low = is_signed ? -span / 2 : 0;
  return {.kind = Kind::kInteger,
          .size = bytes,
          .width = static_cast<uint8_t>(bytes),
          .is_signed = is_signed,
          .low = low,
          .high = low + span - 1};
}

Shape RealShape(unsigned bytes) {
  Shape shape = IntegerShape(bytes <= 4 ? 4 : 8, true);
  shape.kind = Kind::kReal;
  shape.size = bytes;
  return shape;
}

bool AllowsEverything(const Shape& shape) {
  return shape.least == 0 && shape.high - shape.low + 1 == Ordinal{1} << (8 * shape.width);
}

}  // namespace harnessgen
