#include "harnessgen/spec/scalar_shapes.h"

#include <cmath>

#include "harnessgen/toolchain/error.h"

namespace harnessgen {
namespace {

// The ordinal nearest to `bound` that lies on the side which `inward`, 1 or -1, points to.
Ordinal Inside(const Shape& shape, long double bound, bool open, int inward) {
  if (shape.kind == Kind::kInteger) {
    const long double whole = std::clamp(inward > 0 ? std::ceil(bound) : std::floor(bound), -0x1p70L, 0x1p70L);
    return static_cast<Ordinal>(whole) + (open && whole == bound ? inward : 0);
  }
  // The two zeros are equal, so a bound of zero takes both or neither.
  if (bound == 0) return open ? (inward > 0 ? 1 : -2) : (inward > 0 ? -1 : 0);
  const Ordinal nearest = FromNumber(shape, bound);
  const long double number = ToNumber(shape, nearest);
  const bool outside = inward > 0 ? number < bound : number > bound;
  return nearest + (outside || (open && number == bound) ? inward : 0);
}

}  // namespace

Shape ScalarShape(const Type& type, unsigned bit_width, const Policy& policy) {
  Shape shape = type.kind == Type::Kind::kReal ? RealShape(policy.float_values ? 4 : type.size)
                                               : IntegerShape(type.size, type.is_signed);
  shape.size = type.size;
  shape.form = type.form;
  shape.spelling = type.spelling;
  shape.labels = type.labels;
  if (type.form == Form::kBool) shape.high = 1;
  if (bit_width > 0 && type.form != Form::kBool) {
    const Ordinal span = Ordinal{1} << bit_width;
    shape.low = type.is_signed ? -span / 2 : 0;
    shape.high = shape.low + span - 1;
  }
  return shape;
}

void Narrow(Shape& shape, const Annotation& annotation, const std::string& name) {
  const Interval& range = annotation.range;
  if (shape.kind == Kind::kReal && std::isinf(range.low) && std::isinf(range.high) && range.low < range.high &&
      !range.low_open && !range.high_open) {
    return;  // As after `x != 1`, which a NaN meets too.
  }
  shape.low = std::max(shape.low, Inside(shape, range.low, range.low_open, 1));
  shape.high = std::min(shape.high, Inside(shape, range.high, range.high_open, -1));
  if (shape.low > shape.high) {
    throw Error("{}: the assumptions contradict each other: no value of `{}` satisfies them", annotation.place.text(),
                name);
  }
}

void LimitMagnitude(Shape& shape, const Interval& magnitudes) {
  const Ordinal most = Inside(shape, magnitudes.high, false, -1);
  // A range that is open at one end gets the usual limit there, if that leaves any value.
  const bool open_below = !std::isfinite(ToNumber(shape, shape.low)),
             open_above = !std::isfinite(ToNumber(shape, shape.high));
  const Ordinal largest = FromNumber(shape, INFINITY) - 1;
  if (open_below) shape.low = ~most < shape.high ? ~most : ~largest;
  if (open_above) shape.high = most > shape.low ? most : largest;
  if (!open_below && !open_above) return;
  const Ordinal least = magnitudes.low > 0 ? Inside(shape, magnitudes.low, false, 1) : 0;
  if (shape.low > 0) shape.low = std::clamp(least, shape.low, shape.high);
  if (shape.high < -1) shape.high = std::clamp(~least, shape.low, shape.high);
  if (shape.low <= 0 && shape.high >= -1) shape.least = least;
}

}  // namespace harnessgen
