#include "mutators/line_search.h"

#include "mutators/scalar.h"

namespace harnessgen {
namespace {

constexpr int kMostMoves = 100, kMostFailures = 7;

bool Between(Ordinal x, Ordinal a, Ordinal b) { return std::min(a, b) < x && x < std::max(a, b); }

int Sign(Ordinal x) { return x < 0 ? -1 : 1; }

}  // namespace

LineSearch::LineSearch(const Shape& shape, Operands operands, Ordinal start, const Reading& reading, Random& random)
    : shape_(shape),
      random_(random),
      reading_(reading),
      best_{start, reading.residual},
      direction_(random.Sign()),
      by_value_(operands == Operands::kReal) {
  // If the variable is itself an operand, the other operand is the answer.
  if (operands > Operands::kReal || reading.demand.relation == Relation::kNotEqual) return;
  const long double value = ToNumber(shape, start), left = OperandValue(operands, reading.demand.left),
                    right = OperandValue(operands, reading.demand.right);
  if (value != left && value != right) return;
  const int past = (reading.demand.relation == Relation::kGreater) - (reading.demand.relation == Relation::kLess);
  const Ordinal guess = Clamp(shape, value == left ? FromNumber(shape, right) + past : FromNumber(shape, left) - past);
  if (guess != start) guess_ = guess;
}

std::optional<Ordinal> LineSearch::Ask() {
  if (reading_.met() || ++moves_ > kMostMoves || failures_ > kMostFailures) return std::nullopt;
  const std::optional<Ordinal> next = guess_ ? std::exchange(guess_, {}) : other_ ? NextMove() : NextProbe();
  if (next) asked_ = *next;
  return next;
}

// Looks for a slope with ever larger steps, since rounding, division or a mask may swallow small ones.
std::optional<Ordinal> LineSearch::NextProbe() {
  const bool real = shape_.kind == Kind::kReal;
  for (; level_ < 3; ++level_, side_ = 0) {
    while (side_ < 2) {
      const int sign = side_++ == 0 ? direction_ : -direction_;
      Ordinal value = best_.at + sign;
      if (real && level_ == 1) {
        value = best_.at + sign * (Ordinal{1} << (shape_.width == 4 ? 12 : 32));
      } else if (real && level_ == 2) {
        const long double number = ToNumber(shape_, best_.at);
        const long double step = std::abs(number) < 1 && random_.OneIn(2) ? 1
                                 : number == 0                            ? random_.AnySize(20)
                                                                          : number * random_.Fraction();
        value = FromNumber(shape_, std::isfinite(number) ? number + sign * step : sign * random_.Fraction() * 8);
      } else if (level_ > 0) {
        if (level_ == 2 && (shape_.width == 1 || !blocked_)) return std::nullopt;
        value = best_.at +
                sign * (level_ == 1 ? 2 + Ordinal{random_.AnySize(8 * shape_.width - 1)} : 2 + random_.AnySize(6));
      }
      value = Clamp(shape_, value);
      if (value != best_.at) return value;
    }
  }
  return std::nullopt;
}

Ordinal LineSearch::Secant(const Point& from, const Point& other, bool by_value) const {
  const long double share = from.residual / (static_cast<long double>(from.residual) - other.residual);
  if (!std::isfinite(share) || !std::isfinite(other.residual)) return from.at + (from.at - other.at) * 2;
  if (by_value && shape_.kind == Kind::kReal) {
    const long double start = ToNumber(shape_, from.at), root = start + share * (ToNumber(shape_, other.at) - start);
    if (!std::isnan(root)) return FromNumber(shape_, root);
  }
  return from.at + FromNumber(Shape{}, share * static_cast<long double>(other.at - from.at));
}

std::optional<Ordinal> LineSearch::NextMove() {
  if (beyond_) {
    if (Magnitude(beyond_->at - best_.at) <= 1) return std::nullopt;
    Ordinal value = slow_ ? best_.at + (beyond_->at - best_.at) / 2 : Secant(best_, *beyond_, by_value_);
    if (value == best_.at) value += Sign(beyond_->at - best_.at);
    if (!Between(value, best_.at, beyond_->at)) value = best_.at + (beyond_->at - best_.at) / 2;
    value = Clamp(shape_, value);
    return Between(value, best_.at, beyond_->at) ? std::optional(value) : std::nullopt;
  }
  const int onward = Sign(best_.at - other_->at);
  Ordinal step = Secant(best_, *other_, by_value_) - best_.at;
  if (step == 0 || Sign(step) != onward) step = onward;
  // Secants crawl along a steep curve and stop short on a staircase, so then the step doubles.
  if (slow_ && Magnitude(step) < 2 * stride_) step = stride_ * 2 * onward;
  Ordinal value = Clamp(shape_, best_.at + step);
  if (limit_ && Sign(*limit_ - best_.at) == onward && !Between(value, best_.at, *limit_)) {
    const Ordinal room = *limit_ - best_.at;
    // After a few halvings in vain, the far end was probably out by orders of magnitude.
    value = Clamp(
        shape_,
        best_.at + (failures_ < 3
                        ? room / 2
                        : onward * (Ordinal{1} << std::bit_width(static_cast<uint64_t>(Magnitude(room))) / 2) / 2));
  }
  return value != best_.at ? std::optional(value) : std::nullopt;
}

bool LineSearch::Tell(const Reading& reading) {
  const bool moving = other_.has_value();
  if (reading.lost()) {
    blocked_ = true;
    if (!moving) return false;
    wall_ = true;
    limit_ = asked_;
    beyond_.reset();
    slow_ = false;
    ++failures_;
    return false;
  }
  const Point point{asked_, reading.residual};
  const bool better = reading.Beats(reading_);
  const bool level =
      !reading.met() && reading.distance() == reading_.distance() && (point.residual < 0) == (best_.residual < 0);
  if (level && !moving) {
    if (side_ > 0) side_ = 2;
    return false;
  }
  const bool crossed =
      !level && (point.residual < 0) != (best_.residual < 0) && reading.distance() < kFar && reading_.distance() < kFar;
  const Ordinal width = beyond_ ? Magnitude(beyond_->at - best_.at) : 0;
  const bool poor = reading.distance() > reading_.distance() / 8;
  stride_ = Magnitude(point.at - best_.at);
  if (better || level) {
    if (crossed) beyond_ = best_;
    if (better) other_ = best_;
    best_ = point;
    reading_ = reading;
  } else if (crossed) {
    beyond_ = point;
    other_ = point;
  } else if (moving) {
    limit_ = point.at;
    beyond_.reset();
  } else {
    other_ = point;
  }
  if (moving && !better && !crossed && !(level && beyond_)) ++failures_;
  if (moving && poor && !level) by_value_ = !by_value_;
  slow_ =
      moving && poor && (beyond_ ? width > 0 && Magnitude(beyond_->at - best_.at) > width / 2 + 1 : better || level);
  if (level && !beyond_) stride_ *= 8;
  return better || level;
}

}  // namespace harnessgen
