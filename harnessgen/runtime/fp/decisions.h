// The decisions on reals that one call made. While a call is recorded it can be compared with an earlier one, and be
// made to decide as that did, which shows what a decision changes.
#pragma once

#include <optional>
#include <vector>

#include "harnessgen/runtime/fp/observation.h"

namespace harnessgen::fp {

class Decisions;

struct Guidance {
  const Decisions* leader = nullptr;
  std::span<const uint32_t> followed;  // The conditions that are decided as the leader did.
  bool follows_all = false;
  std::optional<uint32_t> inverted;  // The number of one decision that gets its other outcome.
};

class Decisions {
 public:
  // The first that was not followed and came out otherwise than the leader's.
  struct Mismatch {
    Decision own, leaders;
  };

  explicit Decisions(size_t sites);

  // Probes report here from now on.
  void Record(const Guidance& guidance);

  std::span<const Decision> all() const { return decisions_; }
  const std::optional<Mismatch>& mismatch() const { return mismatch_; }
  bool overflowed() const { return overflowed_; }
  // The leader's evaluation that goes with one of these, or null.
  const Decision* Counterpart(uint32_t index) const;

  // For the probes. Returns the decision that the code should go on with.
  Decision Note(const Decision& decision);
  void NoteOverflow() { overflowed_ = true; }

 private:
  static constexpr uint32_t kCapacity = 1 << 16, kEnd = UINT32_MAX;

  // The evaluations of one condition are a list.
  struct Chain {
    uint32_t first = kEnd, last = kEnd;
  };
  struct Link {
    uint32_t next = kEnd, counterpart = kEnd;
  };

  std::vector<Decision> decisions_;
  std::vector<Link> links_;
  std::vector<Chain> chains_;
  Guidance guidance_;
  std::optional<Mismatch> mismatch_;
  bool overflowed_ = false;
};

}  // namespace harnessgen::fp
