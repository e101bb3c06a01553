#include "mutators/ulp_search.h"

#include <utility>

#include "mutators/scalar.h"

namespace harnessgen {

Sighting Sight(const Site& site, const Event& event) {
  if (site.operands != Operands::kReal) return {event.outcome != 0, NAN};
  const double residual = std::bit_cast<double>(event.left) - std::bit_cast<double>(event.right);
  const bool equality = site.relation == Relation::kEqual || site.relation == Relation::kNotEqual;
  return {equality ? residual > 0 : event.outcome != 0, residual};
}

std::optional<Ordinal> UlpSearch::Ask() {
  if (bisection_) return bisection_->Ask();
  const std::optional<Ordinal> next = other_ ? Move() : Probe();
  asked_ = next.value_or(0);
  return next;
}

// A small step gives the slope. If rounding swallows that, a large one is tried.
std::optional<Ordinal> UlpSearch::Probe() {
  const int most = wall_ || std::isnan(best_.distance()) ? 4 : 2;
  if (probes_ >= most) return std::nullopt;
  const bool large = probes_++ > 0 && !wall_;
  const long double number = ToNumber(shape_, best_.at);
  Ordinal step = large ? 2 + random_.Below(30) : 1;
  if (shape_.kind == Kind::kReal) {
    const int fraction = shape_.width == 4 ? 23 : 52;
    const int bits = large ? fraction + probes_ - 1 : fraction - static_cast<int>(random_.Between(7, 11)) - 2 * probes_;
    step = (Ordinal{1} << bits) + random_.Below(uint64_t{1} << bits);
    if (number == 0) step = FromNumber(shape_, (large ? 8 : 0.125) * (1 + random_.Fraction()));
  }
  direction_ = -direction_;
  for (const int sign : {direction_, -direction_}) {
    const bool from_zero = shape_.kind == Kind::kReal && number == 0;
    const Ordinal next = Clamp(shape_, !from_zero ? best_.at + sign * step : sign > 0 ? step : ~step);
    if (next != best_.at) return next;
  }
  return std::nullopt;
}

std::optional<Ordinal> UlpSearch::Move() {
  constexpr int kMostMoves = 32, kMostFailures = 5;
  if (++moves_ > kMostMoves || failures_ >= kMostFailures) return std::nullopt;
  const std::optional<Ordinal> root = SecantRoot(shape_, best_, *other_);
  if (!root) return std::nullopt;
  Ordinal next = *root;
  if (Magnitude(next - best_.at) <= stride_) {
    next = best_.at + (other_->at < best_.at ? stride_ : -stride_);
    stride_ *= 8;
  }
  if (wall_ && (*wall_ > best_.at ? next >= *wall_ : next <= *wall_)) {
    // The wall is often an earlier test of the same value, so the first retreat from it is a short one.
    const long double from = ToNumber(shape_, best_.at), wall = ToNumber(shape_, *wall_);
    const Ordinal retreat = FromNumber(shape_, from + (wall - from) * (failures_ <= 1 ? 1 - 0x1p-10L : 0.5L));
    next = retreat != *wall_ ? retreat : *wall_ + (*wall_ > best_.at ? -1 : 1);
  }
  next = Clamp(shape_, next);
  if (next == best_.at || next == other_->at || next == wall_) return std::nullopt;
  return next;
}

void UlpSearch::Tell(std::optional<Sighting> sighting) {
  if (bisection_) return bisection_->Tell(sighting);
  const Sighted point{asked_, sighting.value_or(Sighting{})};
  if (sighting && sighting->side != best_.sighting.side) {
    bisection_.emplace(shape_, best_, point);
  } else if (!sighting || (std::isfinite(best_.distance()) && !std::isfinite(point.distance()))) {
    failures_ += other_.has_value();
    wall_ = asked_;
  } else if (point.distance() < best_.distance()) {
    failures_ += other_ && point.distance() > 0.9 * best_.distance();
    other_ = std::exchange(best_, point);
  } else if (point.distance() > best_.distance()) {
    // Past the tip of an absolute value the last slope points the wrong way, and this point corrects it.
    if (other_ && ++failures_ >= 2) wall_ = asked_;
    other_ = point;
  } else if (other_) {
    ++failures_;
    best_ = point;
  }
}

}  // namespace harnessgen
