// Runs one input in both builds, and says which conditions flip and whether that matters.
//
// The builds without probes say whether the results differ. Those with probes only say why: a condition is to blame if
// making one build decide it as the other did changes that build's result.
#pragma once

#include <array>

#include "harnessgen/runtime/fp/build.h"

namespace harnessgen::fp {

class Oracle {
 public:
  Oracle(runtime::Harness& harness, const hg_fp_pair& pair);

  // The first build's events go to `trace`. Anything but kReturned means that the builds could not be compared.
  // Only if `thorough` is all memory searched for the effects of a flip that seems harmless.
  Ending Judge(ByteView input, int64_t step_limit, bool thorough, Trace& trace);

  std::span<const Encounter> encounters() const { return encounters_; }
  const Difference& difference() const { return difference_; }
  const Result& result(int build) const { return plain_[build]; }
  int64_t steps() const { return probed_[0].steps; }
  // A signed integer overflowed in both builds, so the input may be none that the code is meant for.
  bool overflowed() const { return probed_[0].decisions.overflowed() && probed_[1].decisions.overflowed(); }
  // Runs one build by itself, with no probes.
  void Observe(int build, ByteView input, int64_t nanoseconds, Observation& observation);

 private:
  Ending RunProbed(Trace& trace);
  Ending RunPlain(Trace& trace);
  Ending Abandon(Ending ending, Trace& trace) const;
  void ListEncounters();
  Encounter& EncounterAt(uint32_t site);

  bool ChangesUnreadMemory();
  void FindCulprits();
  // Each of these is true if it found a condition to blame.
  bool BlameMismatches(int follower, const Noise* noise);
  bool BlameHiddenFlip(int build);
  void BlameUnprobedCode();

  const hg_fp_pair& pair_;
  std::array<Build, 2> builds_;
  std::array<Probed, 2> probed_;
  std::array<Result, 2> plain_;
  Probed trial_;
  Result previous_;
  Trace& scratch_;

  ByteView input_;
  int64_t step_limit_ = 0;
  Difference difference_;
  std::vector<Encounter> encounters_;
  std::vector<uint32_t> positions_;  // For each site, where in `encounters_` it may be.
  int hangs_ = 0;
  std::array<int, 2> plain_hangs_{};
};

}  // namespace harnessgen::fp
