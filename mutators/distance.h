// Branch distance: how far the operands of an event were from giving another outcome.
#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "mutators/trace.h"

namespace harnessgen {

inline constexpr double kFar = std::numeric_limits<double>::max();

inline long double OperandValue(Operands operands, uint64_t bits) {
  if (operands == Operands::kReal) return std::bit_cast<double>(bits);
  if (operands == Operands::kUnsigned) return bits;
  return static_cast<int64_t>(bits);
}

// What has to hold between left and right for an outcome.
struct Demand {
  Relation relation;
  uint64_t left, right;
};

inline Demand DemandFor(const Site& site, const Event& event, uint32_t outcome) {
  using enum Relation;
  if (site.relation == kSwitch) {
    if (outcome == site.cases.size()) return {kNotEqual, event.left, event.left};
    return {kEqual, event.left, static_cast<uint64_t>(site.cases[outcome].low)};
  }
  constexpr Relation kOpposite[] = {kNotEqual, kEqual, kGreaterEqual, kGreater, kLessEqual, kLess};
  const Relation relation = outcome ? site.relation : kOpposite[static_cast<int>(site.relation)];
  return {relation, event.left, site.operands == Operands::kBytes ? 0 : event.right};
}

// By how much left - right misses the nearest value that meets the demand. Its sign says which way to go.
inline double Residual(Operands operands, const Demand& demand) {
  if (operands == Operands::kFlag || operands == Operands::kPointer || demand.relation == Relation::kNotEqual) return 1;
  if (operands == Operands::kReal) return std::bit_cast<double>(demand.left) - std::bit_cast<double>(demand.right);
  const bool below = operands == Operands::kUnsigned
                         ? demand.left < demand.right
                         : static_cast<int64_t>(demand.left) < static_cast<int64_t>(demand.right);
  const auto gap = static_cast<double>(below ? demand.right - demand.left : demand.left - demand.right);
  return (below ? -gap : gap) + (demand.relation == Relation::kLess) - (demand.relation == Relation::kGreater);
}

// Above zero, for an outcome that the event did not have.
inline double Distance(double residual) {
  return std::abs(residual) < kFar ? std::max(std::abs(residual), std::numeric_limits<double>::min()) : kFar;
}

inline double Distance(const Site& site, const Event& event, uint32_t outcome) {
  return event.outcome == outcome ? 0 : Distance(Residual(site.operands, DemandFor(site, event, outcome)));
}

}  // namespace harnessgen
