#include "mutators/route.h"

#include <algorithm>
#include <tuple>

namespace harnessgen {

void Route::Learn(const Trace& trace, uint32_t length) {
  path_.clear();
  for (uint32_t i = 0; i < length; ++i) path_.push_back({trace.log[i].site, trace.log[i].outcome, i});
  sorted_ = path_;
  std::ranges::sort(sorted_, {}, [](const Step& step) { return std::tuple(step.site, step.outcome, step.position); });
  const auto same = [](const Step& a, const Step& b) { return a.site == b.site && a.outcome == b.outcome; };
  sorted_.erase(std::unique(sorted_.begin(), sorted_.end(), same), sorted_.end());
}

Reading Route::ReadEvent(const Trace& trace, uint32_t position, uint32_t outcome) const {
  const Event& event = trace.log[position];
  if (event.outcome == outcome) return {.state = Reading::kMet, .residual = 0, .position = position};
  const Site& site = model_.sites[event.site];
  const Demand demand = DemandFor(site, event, outcome);
  return {
      .state = Reading::kMissed, .residual = Residual(site.operands, demand), .demand = demand, .position = position};
}

std::pair<uint32_t, uint32_t> Route::BrokenHold(const Trace& trace) const {
  std::pair<uint32_t, uint32_t> first(trace.size, 0);
  for (const Aim& hold : holds_) {
    for (uint32_t i = 0, seen = 0; i < first.first; ++i) {
      if (trace.log[i].site != hold.site || static_cast<int32_t>(seen++) != hold.occurrence) continue;
      if (trace.log[i].outcome != hold.outcome) first = {i, hold.outcome};
      break;
    }
  }
  return first;
}

Reading Route::Read(const Trace& trace, const Aim& aim) const {
  Reading best;
  int32_t seen = 0;
  for (uint32_t i = 0; i < trace.size && !best.met(); ++i) {
    if (trace.log[i].site != aim.site || (aim.occurrence != Aim::kAny && seen++ != aim.occurrence)) continue;
    if (const Reading reading = ReadEvent(trace, i, aim.outcome); reading.Beats(best)) best = reading;
  }
  return BrokenHold(trace).first < (aim.repair ? best.position : trace.size) ? Reading{} : best;
}

Obstacle Route::Flip(const Trace& trace, uint32_t position, uint32_t outcome) const {
  const uint32_t site = trace.log[position].site;
  const auto occurrence = static_cast<int32_t>(std::ranges::count(trace.events().first(position), site, &Event::site));
  return {.aim = {site, outcome, occurrence, true}, .reading = ReadEvent(trace, position, outcome)};
}

std::vector<Obstacle> Route::Obstacles(const Trace& trace) const {
  constexpr size_t kMost = 3;
  std::vector<Obstacle> obstacles;
  const auto add = [&](uint32_t position, const Step& step) {
    obstacles.push_back(Flip(trace, position, step.outcome));
    obstacles.back().remaining = path_.size() - step.position;
  };
  if (const auto [position, outcome] = BrokenHold(trace); position < trace.size) {
    add(position, {0, outcome, 0});
    return obstacles;
  }
  // An outcome that the route never had, at a site that it passed. Earlier ones are more often harmless detours.
  for (uint32_t i = trace.size; i-- > 0 && obstacles.size() < kMost;) {
    const auto steps = std::ranges::equal_range(sorted_, trace.log[i].site, {}, &Step::site);
    if (!steps.empty() && !std::ranges::count(steps, trace.log[i].outcome, &Step::outcome)) add(i, steps.back());
  }
  if (!obstacles.empty()) return obstacles;
  // Else a loop ended at another time.
  for (uint32_t i = 0; i < trace.size && i < path_.size() && trace.log[i].site == path_[i].site; ++i) {
    if (trace.log[i].outcome == path_[i].outcome) continue;
    add(i, path_[i]);
    break;
  }
  return obstacles;
}

}  // namespace harnessgen
