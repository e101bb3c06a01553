// Chooses new scalars: the values that code tends to treat specially, constants of the source, and near misses.
#pragma once

#include <array>

#include "mutators/model.h"
#include "mutators/random.h"

namespace harnessgen {

class Values {
 public:
  Values(const Model& model, Random& random) : model_(model), random_(random) {}

  // A value that the shape allows: any at all, one that code may treat specially, or one near `value`.
  Ordinal Uniform(const Shape& shape);
  Ordinal Fresh(const Shape& shape);
  Ordinal Near(const Shape& shape, Ordinal value);
  // One that stands in a simple relation to two other numbers: equal, opposite, their sum and so on.
  Ordinal Related(const Shape& shape, long double first, long double second);

  // Notes what the code compared something with, for use as a constant.
  void Remember(long double operand) { operands_[remembered_++ % operands_.size()] = operand; }

 private:
  Ordinal FreshInteger(const Shape& shape);
  Ordinal FreshReal(const Shape& shape);
  Ordinal NearInteger(const Shape& shape, Ordinal value);
  Ordinal NearReal(const Shape& shape, Ordinal value);
  Ordinal Constant();
  long double RealConstant();
  uint64_t Fraction(unsigned bits);
  Ordinal Admit(const Shape& shape, Ordinal value);

  const Model& model_;
  Random& random_;
  std::array<long double, 64> operands_{};
  size_t remembered_ = 0;
};

}  // namespace harnessgen
