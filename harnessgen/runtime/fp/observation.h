// What fp's harness tells harnessgen about one input. It is plain data, which crosses over in the mailbox.
#pragma once

#include "afl_glue/mailbox.h"
#include "harnessgen/runtime/fp/result.h"

namespace harnessgen::fp {

// Holds 0 or 1: the process runs that build alone, and without probes.
inline constexpr char kAloneVariable[] = "HARNESSGEN_FP_ALONE";

// One evaluation of a condition.
struct Decision {
  enum class Kind : uint8_t { kMissing, kComparison, kClass, kRounding, kCall };

  long double left = 0, right = 0;  // For a rounding: the value, and the nearest one that rounds another way.
  int64_t outcome = 0;              // For a rounding: the integer.
  uint32_t site = 0;
  Kind kind = Kind::kMissing;
};

// The gap between the operands over their magnitude, or by itself if one is zero. Zero for a NaN.
double Closeness(const Decision& decision);
// The same evaluation, just across its boundary.
Decision Inverse(const Decision& decision);
// The search sees a rounding as a comparison that is true on every other step, so that it has a boundary at each.
Event ToEvent(const Decision& decision);

// A condition that the first build reached, at the evaluation that came nearest to a flip.
struct Encounter {
  enum class Verdict : uint8_t {
    kAgrees,
    kHarmless,  // It flips, and the results differ by no more than rounding makes them.
    kUnjudged,  // It would be harmless, but the call has effects that could not be compared.
    kEclipsed,  // It changes the result, but another flip on the same input does worse.
    kMatters,
  };

  Decision decisions[2];
  Verdict verdict = Verdict::kAgrees;
  bool inferred = false;  // The builds agree on it once they have probes, but its other outcome explains their results.
};

// The cause of the fault that a flip is to the search.
inline uint64_t CauseOf(uint32_t condition, Consequence consequence, bool overflowed) {
  return (condition + uint64_t{1}) << 8 | uint64_t{overflowed} << 7 | static_cast<unsigned>(consequence) << 1;
}
inline Consequence ConsequenceIn(uint64_t cause) { return static_cast<Consequence>(cause >> 1 & 7); }

struct Observation {
  static constexpr uint32_t kMaxEncounters = 2048;

  Result results[2];  // Of the builds without probes.
  Difference difference;
  bool overflowed;  // A signed integer did, in both builds.
  uint32_t count;
  Encounter slots[kMaxEncounters];
  Slot<1 << 16> names;   // Of the values of the result, one to a line.
  Slot<256> printed[2];  // The start of each build's output.
  Slot<256> thrown[2];

  std::span<const Encounter> encounters() const { return {slots, count}; }

  static const Observation& In(const Aftermath& aftermath) { return In(const_cast<Aftermath&>(aftermath)); }
  static Observation& In(Aftermath& aftermath) {
    static_assert(sizeof(Observation) + alignof(Observation) <= sizeof aftermath.memory.bytes);
    const auto end = reinterpret_cast<uintptr_t>(std::end(aftermath.memory.bytes));
    return *reinterpret_cast<Observation*>((end - sizeof(Observation)) & -alignof(Observation));
  }
};

}  // namespace harnessgen::fp
