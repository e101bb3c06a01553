#include "harnessgen/runtime/fp/decisions.h"

#include <array>
#include <cmath>

#include "harnessgen/runtime/fp/harnessgen_fp.h"
#include "harnessgen/runtime/guard.h"

namespace harnessgen::fp {
namespace {

using runtime::execution;
using enum Decision::Kind;

Decisions* current;
thread_local std::array<long double, 256> held;

Decision Probe(const Decision& decision) {
  if (!runtime::recording || !current) return decision;
  if (decision.kind != kCall) {
    const Event event = ToEvent(decision);
    execution.trace->Add(execution.sites[event.site].first_goal + event.outcome, event);
  }
  if (--execution.steps_left <= 0) runtime::OutOfSteps();
  return current->Note(decision);
}

Decision Rounding(uint32_t site, int direction, long double value) {
  if (direction == hg_fp_sign) return {value, 0, std::signbit(value), site, kRounding};
  const long double whole = direction == hg_fp_trunc   ? std::trunc(value)
                            : direction == hg_fp_floor ? std::floor(value)
                            : direction == hg_fp_ceil  ? std::ceil(value)
                            : direction == hg_fp_round ? std::round(value)
                                                       : std::rint(value);
  long double boundary = direction >= hg_fp_round ? whole + std::copysign(0.5L, value - whole) : std::round(value);
  if (direction == hg_fp_trunc && boundary == 0) boundary = std::copysign(1.0L, value);
  return {value, boundary, std::abs(whole) < 0x1p63L ? static_cast<int64_t>(whole) : INT64_MIN, site, kRounding};
}

// The same evaluation, far enough from its boundary to come out alike in a float.
Decision Firm(Decision decision) {
  if (decision.kind == kRounding && decision.left != decision.right) {
    decision.left += std::copysign(std::min(0.25L, std::abs(decision.left) * 0x1p-23L), decision.left - decision.right);
  }
  return decision;
}

}  // namespace

Decisions::Decisions(size_t sites) : chains_(sites) {
  decisions_.reserve(kCapacity);
  links_.reserve(kCapacity);
}

void Decisions::Record(const Guidance& guidance) {
  for (const Decision& decision : decisions_) chains_[hg_fp_conditions[decision.site]] = {};
  decisions_.clear();
  links_.clear();
  guidance_ = guidance;
  mismatch_.reset();
  overflowed_ = false;
  current = this;
}

const Decision* Decisions::Counterpart(uint32_t index) const {
  return links_[index].counterpart == kEnd ? nullptr : &guidance_.leader->decisions_[links_[index].counterpart];
}

Decision Decisions::Note(const Decision& decision) {
  const uint32_t condition = hg_fp_conditions[decision.site], index = decisions_.size();
  if (index == kCapacity) return decision;
  Chain& chain = chains_[condition];
  Link link;
  if (const Decisions* leader = guidance_.leader; leader && chain.last == kEnd) {
    link.counterpart = leader->chains_[condition].first;
  } else if (leader && links_[chain.last].counterpart != kEnd) {
    link.counterpart = leader->links_[links_[chain.last].counterpart].next;
  }
  (chain.last == kEnd ? chain.first : links_[chain.last].next) = index;
  chain.last = index;
  decisions_.push_back(decision);
  links_.push_back(link);

  if (guidance_.inverted == index) return Inverse(decision);
  const Decision* leaders = Counterpart(index);
  if (!leaders || leaders->outcome == decision.outcome) return decision;
  if (guidance_.follows_all || std::ranges::count(guidance_.followed, condition)) return Firm(*leaders);
  if (!mismatch_) mismatch_ = {decision, *leaders};
  return decision;
}

}  // namespace harnessgen::fp

using namespace harnessgen::fp;

extern "C" {

int hg_fp_compared(unsigned site, long double left, long double right, int outcome) {
  return static_cast<int>(Probe({left, right, outcome, site, kComparison}).outcome);
}

int hg_fp_classified(unsigned site, int outcome) {
  const bool truth = Probe({0, 0, outcome != 0, site, kClass}).outcome;
  return truth == (outcome != 0) ? outcome : truth;
}

long double hg_fp_rounded(unsigned site, int direction, long double value) {
  return Probe(Rounding(site, direction, value)).left;
}

long double hg_fp_held(unsigned slot, long double operand) { return held[slot % held.size()] = operand; }

long double hg_fp_reduced(unsigned site, int direction, unsigned slot, long double rest) {
  const long double dividend = held[slot % held.size()], divisor = held[(slot + 1) % held.size()];
  Decision own = Rounding(site, direction, dividend / divisor);
  if (own.outcome == INT64_MIN || !std::isfinite(divisor)) return rest;
  own.outcome = std::llround((dividend - rest) / divisor);  // The division above rounds, and the library's does not.
  const int64_t quotient = Probe(own).outcome;
  return quotient == own.outcome ? rest : rest + (static_cast<long double>(own.outcome) - quotient) * divisor;
}

void hg_fp_calls(unsigned site) { Probe({0, 0, 0, site, kCall}); }

// In a build with probes, this stands in for the handlers of -fsanitize=signed-integer-overflow.
void hg_fp_overflowed() {
  if (current) current->NoteOverflow();
}

}  // extern "C"
