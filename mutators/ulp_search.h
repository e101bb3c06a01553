// Drives the operands of a condition together along one variable. Secants lead across the boundary, and bisection then
// closes in on it to the last ULP. Where there is nothing to cross, as in x * x > 0, it ends at the nearest point.
#pragma once

#include "mutators/bisection.h"
#include "mutators/distance.h"
#include "mutators/random.h"

namespace harnessgen {

// An equality has the same outcome on both sides of its boundary, so there the side is the sign of the residual.
Sighting Sight(const Site& site, const Event& event);

class UlpSearch {
 public:
  UlpSearch(const Shape& shape, const Sighted& start, Random& random)
      : shape_(shape), random_(random), best_(start), direction_(random.Sign()) {}

  std::optional<Ordinal> Ask();  // Empty at the boundary, or at a local optimum.
  // An execution that did not reach the condition has no sighting.
  void Tell(std::optional<Sighting> sighting);

  const Sighted& best() const { return bisection_ ? bisection_->nearer() : best_; }
  bool crossed() const { return bisection_.has_value(); }
  // The variable moves the operands, or decides whether the condition is reached.
  bool relevant() const { return other_ || wall_ || crossed(); }

 private:
  std::optional<Ordinal> Probe();
  std::optional<Ordinal> Move();

  const Shape& shape_;
  Random& random_;
  Sighted best_;
  std::optional<Sighted> other_;  // A second point with another residual, which gives the slope.
  std::optional<Ordinal> wall_;   // The last point that did not reach the condition, or made it worse twice.
  std::optional<Bisection> bisection_;
  Ordinal asked_ = 0, stride_ = 1;
  int direction_, probes_ = 0, moves_ = 0, failures_ = 0;
};

}  // namespace harnessgen
