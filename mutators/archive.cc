#include "mutators/archive.h"

#include <algorithm>

namespace harnessgen {
namespace {

// The target's own branches matter most. Callees matter less, and so does what merely guides the search.
float Weight(const Site& site, uint32_t outcome, uint32_t depth) {
  const float nearness = depth == 0 ? 1 : 0.25F / static_cast<float>(depth);
  switch (site.purpose) {
    case Purpose::kBranch:
      return nearness;
    case Purpose::kValue:
      return nearness * 0.7F;
    case Purpose::kAssumption:
      return static_cast<float>(outcome);
    case Purpose::kHazard:
      return static_cast<float>(outcome) * nearness * 0.3F;
    case Purpose::kFlip:
      return static_cast<float>(outcome) * std::max(nearness, 0.5F);
    case Purpose::kStep:
      return 0;
  }
  return 0;
}

uint8_t Bucket(uint32_t hits) { return 1 << (hits <= 3 ? hits - 1 : std::min(7, std::bit_width(hits))); }

uint64_t Cost(size_t size, uint64_t steps) { return size * 4 + steps; }

void Assign(Entry& entry, ByteView input, uint64_t steps) {
  entry.input.assign(input.begin(), input.end());
  entry.steps = steps;
}

}  // namespace

Archive::Archive(const Model& model, Random& random)
    : model_(model), random_(random), goals_(model.goals()), open_(model.sites.size()), in_reach_(model.sites.size()) {
  constexpr uint32_t kUnknownDepth = 4;  // Code that only a function pointer leads to.
  std::vector<uint32_t> depths(model.sites.size(), kUnknownDepth);
  for (const Reach& reach : model.reach) {
    for (uint32_t site = reach.begin; site < reach.end; ++site) {
      depths[site] = reach.depth;
      in_reach_[site] = true;
    }
  }
  for (uint32_t index = 0; index < model.sites.size(); ++index) {
    const Site& site = model.sites[index];
    for (uint32_t outcome = 0; outcome < site.outcomes(); ++outcome) {
      const float weight = Weight(site, outcome, depths[index]);
      goals_[site.first_goal + outcome] = {.site = index, .outcome = outcome, .weight = weight};
      if (weight == 0) continue;
      ++open_[index];
      unmet_ += in_reach_[index];
      unmet_branches_ += in_reach_[index] && site.purpose == Purpose::kBranch;
    }
  }
}

Gain Archive::Note(ByteView input, const Trace& trace) {
  ++executions_;
  Gain gain;
  const bool completed = trace.completed(), sampled = completed && random_.OneIn(16);
  bool cheaper = false;
  for (const Event& event : trace.events()) {
    const Site& site = model_.sites[event.site];
    const uint32_t index = site.first_goal + event.outcome;
    Goal& goal = goals_[index];
    if (std::exchange(goal.stamp, executions_) != executions_) {
      ++goal.executions;
      if (!goal.met && goal.weight > 0 && (completed || site.purpose >= Purpose::kHazard)) Meet(index, gain);
      if (completed) {
        const uint8_t bucket = Bucket(trace.hits[index]);
        if (!(goal.buckets & bucket)) {
          if (!goal.buckets) {
            met_.push_back(index);
            goal.witness = pool_.size();
          }
          goal.buckets |= bucket;
          gain.kept = true;
        } else if (sampled && !cheaper) {
          cheaper = 2 * Cost(input.size(), trace.steps) < Cost(witness(goal).input.size(), witness(goal).steps);
        }
      }
    }
    if (open_[event.site] > 0) Approach(event, input, trace, sampled, gain);
  }
  gain.kept |= completed && std::exchange(empty_, false);
  if (gain.kept) gain.reward += 0.05;
  bool novel = false;
  // While every input is rejected, one that gets further in making a handle is all that there is to go on.
  const bool usable = completed || (empty_ && trace.ending == Ending::kRejected);
  for (size_t i = 0; usable && trace.has_aside && i < aside_.size(); ++i) {
    novel |= (trace.aside[i] & ~aside_[i]) != 0;
    aside_[i] |= trace.aside[i];
  }
  if (gain.kept || cheaper || novel) {
    Assign(pool_.emplace_back(), input, trace.steps);
    for (const Event& event : trace.events()) {
      Goal& goal = goals_[model_.sites[event.site].first_goal + event.outcome];
      if (completed && Cost(input.size(), trace.steps) < Cost(witness(goal).input.size(), witness(goal).steps))
        goal.witness = pool_.size() - 1;
    }
  }
  return gain;
}

void Archive::Meet(uint32_t index, Gain& gain) {
  Goal& goal = goals_[index];
  goal.met = gain.met = true;
  goal.met_at = executions_;
  gain.reward += goal.weight;
  --open_[goal.site];
  unmet_ -= in_reach_[goal.site];
  unmet_branches_ -= in_reach_[goal.site] && model_.sites[goal.site].purpose == Purpose::kBranch;
  if (goal.reached) std::erase(frontier_, index);
}

void Archive::Approach(const Event& event, ByteView input, const Trace& trace, bool sampled, Gain& gain) {
  const Site& site = model_.sites[event.site];
  const bool tainted = !trace.completed();
  for (uint32_t outcome = 0, outcomes = site.outcomes(); outcome < outcomes; ++outcome) {
    Goal& goal = goals_[site.first_goal + outcome];
    if (goal.met || goal.weight == 0 || (tainted && !goal.tainted)) continue;
    const double distance = Distance(site, event, outcome);
    if (!goal.reached) frontier_.push_back(site.first_goal + outcome);
    if (!goal.reached || tainted < goal.tainted || distance < goal.distance ||
        (distance == goal.distance &&
         2 * Cost(input.size(), trace.steps) < Cost(goal.closest.input.size(), goal.closest.steps))) {
      if (distance < goal.distance / 2) gain.reward += 0.005 * goal.weight;
      goal.reached = true;
      goal.tainted = tainted;
      goal.distance = distance;
      Assign(goal.closest, input, trace.steps);
    } else if (sampled && goal.stamp != executions_ && random_.OneIn(4) &&
               Cost(input.size(), trace.steps) < 200 + 3 * Cost(goal.closest.input.size(), goal.closest.steps)) {
      Assign(goal.other, input, trace.steps);
    }
  }
}

const Entry& Archive::PickEntry() {
  static const Entry kEmpty;
  if (!frontier_.empty() && (pool_.empty() || random_.OneIn(4))) {
    const Goal &first = goals_[random_.Pick(frontier_)], &second = goals_[random_.Pick(frontier_)];
    return (first.weight >= second.weight ? first : second).closest;
  }
  if (pool_.empty()) return kEmpty;
  if (met_.empty() || random_.OneIn(3)) {
    const Entry &first = pool_[pool_.size() - 1 - random_.Below(random_.Below(pool_.size()) + 1)],
                &second = random_.Pick(pool_);
    return second.steps * 4 < first.steps ? second : first;
  }
  const Goal* rarest = &goals_[random_.Pick(met_)];
  for (int round = 0; round < 3; ++round) {
    const Goal& rival = goals_[random_.Pick(met_)];
    if (rival.executions < rarest->executions) rarest = &rival;
  }
  return witness(*rarest);
}

}  // namespace harnessgen
