// What the search has learnt: which goals are met, the inputs worth mutating, and the closest input to each open goal.
// An engine's own corpus would not do, as it drops inputs that add no coverage.
#pragma once

#include <array>
#include <deque>

#include "mutators/codec.h"
#include "mutators/distance.h"
#include "mutators/random.h"

namespace harnessgen {

struct Entry {
  Bytes input;
  uint64_t steps = 0;
};

struct Goal {
  uint32_t site = 0, outcome = 0;
  float weight = 0;  // Zero for an outcome that is no goal, such as a broken assumption.
  bool met = false;
  uint64_t met_at = 0;      // In executions.
  uint64_t executions = 0;  // That had this outcome.

  // While it is open.
  bool reached = false;  // Its site has been evaluated.
  bool tainted = true;   // `closest` did not run to its end.
  double distance = kFar;
  Entry closest, other;  // `other` is any recent input that reached the site.

  // Once it is met.
  uint8_t buckets = 0;   // The magnitudes of its hit count that have been seen.
  uint32_t witness = 0;  // The cheapest entry of the pool that meets it.
  uint64_t stamp = 0;
};

// What one execution added.
struct Gain {
  double reward = 0;
  bool met = false;   // A goal, for the first time.
  bool kept = false;  // The input joined the pool.
};

class Archive {
 public:
  Archive(const Model& model, Random& random);

  Gain Note(ByteView input, const Trace& trace);

  // An input to mutate: mostly one that meets a rare goal, or comes close to an open one.
  const Entry& PickEntry();

  const Goal& goal(uint32_t index) const { return goals_[index]; }
  const Goal& goal(const Event& event) const { return goals_[model_.sites[event.site].first_goal + event.outcome]; }
  const Entry& witness(const Goal& goal) const { return pool_[goal.witness]; }
  const std::vector<uint32_t>& frontier() const { return frontier_; }  // The open goals that were reached.
  const std::vector<uint32_t>& met() const { return met_; }  // The outcomes of executions that ran to their end.
  size_t unmet() const { return unmet_; }                    // Of the goals in the model's reach.
  size_t unmet_branches() const { return unmet_branches_; }
  bool empty() const { return empty_; }

 private:
  void Meet(uint32_t index, Gain& gain);
  void Approach(const Event& event, ByteView input, const Trace& trace, bool sampled, Gain& gain);

  const Model& model_;
  Random& random_;
  std::vector<Goal> goals_;
  std::vector<uint32_t> open_;  // For each site, how many of its goals are open.
  std::vector<bool> in_reach_;  // For each site.
  std::vector<uint32_t> frontier_, met_;
  std::deque<Entry> pool_;
  bool empty_ = true;  // No input has run to its end.
  std::array<uint64_t, Trace::kAsideWords> aside_{};
  size_t unmet_ = 0, unmet_branches_ = 0;
  uint64_t executions_ = 0;
};

}  // namespace harnessgen
