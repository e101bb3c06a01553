#include "mutators/strategies/pursuit.h"

namespace harnessgen {

Task<bool> Pursuit::Begin() {
  const Goal& goal = lab.archive.goal(turn_.goal);
  aim = {.site = goal.site, .outcome = goal.outcome};
  lab.drags = turn_.earlier > 0 && lab.random.OneIn(2);
  const Entry* start = &goal.closest;
  if (turn_.earlier > 0 && !turn_.advancing && !lab.random.OneIn(3)) {
    const Site& site = lab.model.sites[goal.site];
    const Goal& sibling = lab.archive.goal(site.first_goal + lab.random.Below(site.outcomes()));
    if (!goal.other.input.empty()) start = &goal.other;
    if (sibling.buckets && lab.random.OneIn(3)) start = &lab.archive.witness(sibling);
  }
  attempt.input = lab.Start(*start);
  const Trace& trace = co_await lab.Run(attempt.input);
  attempt.reading = route.Read(trace, aim);
  if (attempt.reading.lost()) co_return false;

  // The closest evaluation in a loop may be one that can never change, so later turns single out another.
  const auto evaluations = std::ranges::count(trace.events(), goal.site, &Event::site);
  if (evaluations > 1 && turn_.earlier > 0 && lab.random.OneIn(2)) {
    aim.occurrence = static_cast<int32_t>(lab.random.OneIn(2) ? evaluations - 1 : lab.random.Below(evaluations));
    attempt.reading = route.Read(trace, aim);
  }
  route.Learn(trace, attempt.reading.position);
  co_return true;
}

}  // namespace harnessgen
