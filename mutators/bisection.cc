#include "mutators/bisection.h"

#include <cmath>
#include <utility>

#include "mutators/scalar.h"

namespace harnessgen {

std::optional<Ordinal> SecantRoot(const Shape& shape, const Sighted& from, const Sighted& other) {
  const long double x = ToNumber(shape, from.at), residual = from.sighting.residual;
  const long double slope = (other.sighting.residual - residual) / (ToNumber(shape, other.at) - x);
  if (!std::isfinite(slope) || slope == 0) return std::nullopt;
  return FromNumber(shape, x - residual / slope);
}

std::optional<Ordinal> Bisection::Inside(Ordinal value) const {
  const auto [low, high] = std::minmax(last_.at, opposite_.at);
  for (const Ordinal choice : {Clamp(shape_, value), Ordinal{0}, shape_.least, ~shape_.least}) {
    if (low < choice && choice < high && Allows(shape_, choice)) return choice;
    if (Allows(shape_, value)) break;
  }
  return std::nullopt;
}

std::optional<Ordinal> Bisection::Ask() {
  constexpr int kMostLosses = 3, kMostSetbacks = 3;
  const Ordinal from = nearer().at, gap = farther().at - from;
  if (Magnitude(gap) <= 1 || losses_ >= kMostLosses) return std::nullopt;
  std::optional<Ordinal> next;
  if (setbacks_ < kMostSetbacks) {
    const Ordinal sign = gap < 0 ? -1 : 1;
    std::optional<Ordinal> root = SecantRoot(shape_, last_, before_);
    if (!root || (*root - from) * sign < 0 || Magnitude(*root - from) >= Magnitude(gap)) {
      root = SecantRoot(shape_, nearer(), farther());
    }
    // Rounding makes steps of the residual, so a root that seems to be right here is approached by growing strides.
    if (root && Magnitude(*root - from) <= stride_) {
      root = from + sign * stride_;
      stride_ *= 4;
    }
    if (root) next = Inside(*root);
  }
  if (!next) {
    setbacks_ = std::min(setbacks_, kMostSetbacks - 1);
    next = Inside(from + gap / (Ordinal{2} << losses_));
  }
  asked_ = next.value_or(0);
  return next;
}

void Bisection::Tell(std::optional<Sighting> sighting) {
  if (!sighting) {
    ++losses_;
    setbacks_ += 2;
    return;
  }
  const Sighted point{asked_, *sighting};
  if (!(point.distance() < nearer().distance() / 2)) ++setbacks_;
  if (sighting->side != last_.sighting.side) opposite_ = last_;
  before_ = std::exchange(last_, point);
}

}  // namespace harnessgen
