#include "harnessgen/runtime/fp/observation.h"

#include <bit>
#include <cfloat>
#include <cmath>

namespace harnessgen::fp {

using enum Decision::Kind;

double Closeness(const Decision& decision) {
  if (decision.kind == kClass || decision.kind == kCall) return 1;
  const long double gap = std::abs(decision.left - decision.right);
  if (!std::isfinite(gap)) return 0;
  const bool absolute = decision.left == 0 || decision.right == 0;
  return static_cast<double>(absolute ? gap : gap / std::max(std::abs(decision.left), std::abs(decision.right)));
}

Decision Inverse(const Decision& decision) {
  Decision inverse = decision;
  if (decision.kind != kRounding) {
    inverse.outcome = !decision.outcome;
  } else if (decision.right == 0 && decision.left == 0) {
    inverse.left = std::signbit(decision.left) ? FLT_MIN : -FLT_MIN;
  } else {
    // A value on the boundary belongs to the step that lies further from zero, or for a ceiling nearer to it.
    const long double side = decision.left != decision.right ? decision.right - decision.left : -decision.left;
    inverse.left = decision.right + std::copysign(0.25L, side);
    inverse.outcome = static_cast<int64_t>(static_cast<uint64_t>(decision.outcome) + (side < 0 ? -1 : 1));
  }
  return inverse;
}

Event ToEvent(const Decision& decision) {
  const uint32_t outcome = decision.outcome & 1;
  const long double gap = std::abs(decision.left - decision.right);
  const long double left = decision.kind == kRounding ? (outcome ? gap : -gap) : decision.left;
  const long double right = decision.kind == kRounding ? 0 : decision.right;
  return {decision.site, outcome, std::bit_cast<uint64_t>(static_cast<double>(left)),
          std::bit_cast<uint64_t>(static_cast<double>(right))};
}

}  // namespace harnessgen::fp
