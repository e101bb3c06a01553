#include "mutators/values.h"

#include <cfloat>
#include <cmath>
#include <numbers>

#include "mutators/scalar.h"

namespace harnessgen {
namespace {

unsigned FractionBits(const Shape& real) { return real.width == 4 ? 23 : 52; }

Ordinal Negated(const Shape& shape, Ordinal value) { return shape.kind == Kind::kReal ? ~value : -value; }

uint64_t Mask(unsigned bits) { return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; }

}  // namespace

Ordinal Values::Admit(const Shape& shape, Ordinal value) {
  if (Allows(shape, value)) return value;
  if (shape.kind == Kind::kInteger) {
    const Ordinal wrapped = FromBits(shape, static_cast<uint64_t>(value));
    if (Allows(shape, wrapped)) return wrapped;
  }
  return random_.OneIn(4) ? Clamp(shape, value) : Uniform(shape);
}

Ordinal Values::Uniform(const Shape& shape) {
  // Most ordinals of a range such as (0, 1) are tiny numbers, so half of the draws are by value.
  if (shape.kind == Kind::kReal && random_.OneIn(2)) {
    const long double low = ToNumber(shape, shape.low), span = ToNumber(shape, shape.high) - low;
    if (std::isfinite(span)) return Clamp(shape, FromNumber(shape, low + span * random_.Fraction()));
  }
  return Fold(shape, shape.low + (static_cast<__uint128_t>(shape.high - shape.low + 1) * random_.Bits() >> 64));
}

Ordinal Values::Fresh(const Shape& shape) {
  return Admit(shape, shape.kind == Kind::kReal ? FreshReal(shape) : FreshInteger(shape));
}

Ordinal Values::Near(const Shape& shape, Ordinal value) {
  return Admit(shape, shape.kind == Kind::kReal ? NearReal(shape, value) : NearInteger(shape, value));
}

Ordinal Values::Related(const Shape& shape, long double first, long double second) {
  const auto small = [&] { return static_cast<long double>(random_.Between(-4, 4)); };
  long double number = first;
  switch (random_.Below(12)) {
    case 0:
      number = -first;
      break;
    case 1:
      number = first + second;
      break;
    case 2:
      number = first - second;
      break;
    case 3:
      number = first + small();
      break;
    case 4:
      number = first * small();
      break;
    case 5:
      number = first + second + small();
      break;
    case 6:
      number = first * (small() + 0.5L);
      break;
    case 7:
      number = random_.OneIn(2) ? first * second : RealConstant() / first;
      break;
    case 8:
      return Near(shape, Clamp(shape, FromNumber(shape, first)));
    default:
      break;
  }
  return Admit(shape, FromNumber(shape, number));
}

Ordinal Values::Constant() {
  if (remembered_ > 0 && (model_.integers.empty() || random_.OneIn(3))) {
    return FromNumber(Shape{}, operands_[random_.Below(std::min(remembered_, operands_.size()))]);
  }
  return model_.integers.empty() ? random_.Between(0, 100) : random_.Pick(model_.integers);
}

long double Values::RealConstant() {
  if (remembered_ > 0 && random_.OneIn(4)) return operands_[random_.Below(std::min(remembered_, operands_.size()))];
  return model_.reals.empty() || random_.OneIn(5) ? static_cast<long double>(Constant()) : random_.Pick(model_.reals);
}

Ordinal Values::FreshInteger(const Shape& shape) {
  if (!shape.labels.empty() && !random_.OneIn(8)) return random_.Pick(shape.labels).value;
  if (shape.form == Form::kCharacter && random_.OneIn(3)) return random_.Between(' ', '~');
  const int sign = shape.is_signed ? random_.Sign() : 1;
  switch (random_.Below(12)) {
    case 0:
      return random_.Between(-1, 1);
    case 1:
    case 2:
      return random_.Between(0, 8);
    case 3:
      return sign * random_.Between(0, 40);
    case 4:
      return random_.OneIn(2) ? shape.low + random_.Below(2) : shape.high - random_.Below(2);
    case 5:
      return sign * (Ordinal{1} << random_.Below(8 * shape.width)) + random_.Between(-1, 1);
    case 6:
    case 7:
      return Constant();
    case 8:
      return Constant() * (random_.OneIn(4) ? sign : 1) + random_.Between(-1, 1);
    case 9:
      return Uniform(shape);
    default:
      return sign * Ordinal{random_.AnySize(8 * shape.width - shape.is_signed)};
  }
}

// The fraction bits of a real. Code that works on them cares about runs of zeros and ones.
uint64_t Values::Fraction(unsigned bits) {
  switch (random_.Below(8)) {
    case 0:
      return 0;
    case 1:
      return Mask(bits) >> random_.Below(bits) << random_.Below(bits) & Mask(bits);
    case 2:
      return uint64_t{1} << random_.Below(bits);
    case 3:
      return random_.AnySize(bits);
    case 4:
      return Mask(bits) - random_.AnySize(bits) + 1;
    case 5:
      return random_.Bits() << random_.Below(bits) & Mask(bits);
    default:
      return random_.Bits() & Mask(bits);
  }
}

Ordinal Values::FreshReal(const Shape& shape) {
  const unsigned bits = FractionBits(shape);
  const int64_t bias = shape.width == 4 ? 127 : 1023, top = 2 * bias + 1;
  const auto compose = [&](int64_t exponent) { return Ordinal{std::clamp<int64_t>(exponent, 0, top)} << bits; };
  const auto number = [&](long double x) { return FromNumber(shape, x); };
  Ordinal value = 0;
  switch (random_.Below(20)) {
    case 0:
      value = 0;
      break;
    case 1:
      value = compose(top) + (random_.OneIn(3) ? Fraction(bits) : 0);
      break;  // Infinite, or NaN.
    case 2:
      value = number(random_.OneIn(2) ? 1 : random_.OneIn(2) ? 2 : 0.5);
      break;
    case 3:
      value = Fraction(bits);
      break;  // Subnormal.
    case 4:
    case 5:
      value = number(random_.Between(0, 8));
      break;
    case 6:
      value = number(random_.AnySize(8) / 2.0L);
      break;
    case 7:
      value = number(random_.AnySize(bits + 2));
      break;
    case 8:
    case 9:
      value = number(RealConstant());
      break;
    case 10:
      value = number(RealConstant()) + random_.Sign() * Ordinal{random_.AnySize(bits)};
      break;
    case 11:
      value = number((random_.OneIn(2) ? std::numbers::pi_v<long double> / 2 : RealConstant()) * random_.AnySize(7));
      break;
    case 12:
    case 13: {  // An integer constant as the leading bits, the way that libm tests them.
      const uint64_t word =
          static_cast<uint32_t>(Constant() + (random_.OneIn(2) ? 0 : random_.Between(-1, 1))) & INT32_MAX;
      value = shape.width == 4 ? word : word << 32 | (random_.OneIn(3) ? Constant() & UINT32_MAX : Fraction(32));
      break;
    }
    case 14:
      value = compose(random_.Between(0, top)) + Fraction(bits);
      break;
    case 15:
      value = compose(random_.OneIn(2) ? random_.Between(0, 60) : top - random_.Between(1, 60)) + Fraction(bits);
      break;
    case 16:
      value = compose(bias + random_.Between(-64, 64)) + Fraction(bits);
      break;
    case 17:
      value = number(random_.Fraction());
      break;
    default:
      value = compose(bias + random_.Between(-4, 12)) + Fraction(bits);
      break;
  }
  return random_.Below(5) < 2 ? ~value : value;
}

Ordinal Values::NearInteger(const Shape& shape, Ordinal value) {
  switch (random_.Below(8)) {
    case 0:
      return value ^ (Ordinal{1} << random_.Below(8 * shape.width));
    case 1:
      return random_.OneIn(3) ? -value : random_.OneIn(2) ? value * 2 : value / 2;
    case 2:
      return value + random_.Sign() * Constant();
    case 3:
    case 4:
      return value + random_.Sign() * Ordinal{random_.AnySize(8 * shape.width - 1)};
    case 5:
      return value + random_.Sign() * Ordinal{random_.AnySize(5)};
    default:
      return value + random_.Sign() * random_.Between(1, 2);
  }
}

Ordinal Values::NearReal(const Shape& shape, Ordinal value) {
  const unsigned bits = FractionBits(shape);
  const uint64_t raw = ToBits(shape, value);
  const long double number = ToNumber(shape, value);
  switch (random_.Below(13)) {
    case 0:
      return Negated(shape, value);
    case 1:
      return value + random_.Between(-3, 3);
    case 2:
    case 3:
      return value + random_.Sign() * Ordinal{random_.AnySize(bits + 3)};
    case 4:
      return value + random_.Sign() * (Ordinal{random_.AnySize(shape.width == 4 ? 7 : 10)} << bits);
    case 5:
      return FromBits(shape, raw ^ uint64_t{1} << random_.Below(8 * shape.width));
    case 6:
      return FromBits(shape, raw & ~Mask(random_.Between(1, bits)));
    case 7:
      return FromBits(shape, (raw & ~Mask(bits)) | Fraction(bits));
    case 8: {
      const unsigned low = shape.width == 4 ? 12 : 32;
      return FromBits(shape, (raw & ~Mask(low)) | (random_.OneIn(3) ? Constant() & Mask(low) : Fraction(low)));
    }
    case 9:
      return FromNumber(shape, std::nearbyint(static_cast<double>(number)) + (random_.OneIn(3) ? 0.5 : 0));
    case 10:
      return FromNumber(shape, number + random_.Between(-3, 3));
    case 11:
      return FromNumber(shape, number + random_.Sign() * RealConstant());
    default:
      return FromNumber(shape, number * (0.5 + 1.5 * random_.Fraction()));
  }
}

}  // namespace harnessgen
