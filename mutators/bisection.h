// Narrows the gap between two values of one variable that decide a condition differently, until they are neighbours.
// It interpolates while the operands say where the boundary is, and halves the gap in ULPs when they do not.
#pragma once

#include <cmath>
#include <optional>

#include "mutators/shape.h"

namespace harnessgen {

// How one execution decided a condition.
struct Sighting {
  bool side = false;
  double residual = 0;  // Left operand less right operand. NaN where only the side is known.
};

struct Sighted {
  Ordinal at = 0;
  Sighting sighting;

  double distance() const { return std::abs(sighting.residual); }
};

// Where the line through two points has a residual of zero. It may lie outside the shape's range.
std::optional<Ordinal> SecantRoot(const Shape& shape, const Sighted& from, const Sighted& other);

class Bisection {
 public:
  // `first` and `second` are on different sides.
  Bisection(const Shape& shape, const Sighted& first, const Sighted& second)
      : shape_(shape), last_(second), before_(first), opposite_(first) {}

  std::optional<Ordinal> Ask();  // Empty once no allowed value lies between the ends.
  // An execution that did not reach the condition has no sighting.
  void Tell(std::optional<Sighting> sighting);

  const Sighted& nearer() const { return opposite_.distance() < last_.distance() ? opposite_ : last_; }
  const Sighted& farther() const { return &nearer() == &last_ ? opposite_ : last_; }

 private:
  std::optional<Ordinal> Inside(Ordinal value) const;

  const Shape& shape_;
  Sighted last_, before_;  // The last two points.
  Sighted opposite_;       // The end that is not `last_`.
  Ordinal asked_ = 0, stride_ = 1;
  int setbacks_ = 0, losses_ = 0;
};

}  // namespace harnessgen
