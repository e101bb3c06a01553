#include "mutators/schedule.h"

#include <string>

namespace harnessgen {

bool IsStrategy(std::string_view name) { return std::ranges::contains(kStrategies, name, &Strategy::name); }

Schedule::Schedule(Lab& lab, std::string_view only) : lab_(lab), efforts_(lab.model.goals()) {
  const std::string list = ',' + std::string(only) + ',';
  for (size_t i = 0; i < kStrategies.size(); ++i) {
    const bool named = only.empty() || list.contains(',' + std::string(kStrategies[i].name) + ',');
    ledgers_[i].enabled = named && (lab.engine || kStrategies[i].take_turn != EngineMutation);
    // Typed mutation goes first for a while: it meets the easy goals for less than it costs to aim at them.
    ledgers_[i].clock = kStrategies[i].take_turn == TypedMutation || kStrategies[i].take_turn == Boundary ? 0 : 200;
  }
}

std::optional<uint32_t> Schedule::ChooseGoal(size_t strategy) {
  std::optional<uint32_t> chosen;
  double least = kFar;
  for (const uint32_t index : lab_.archive.frontier()) {
    const Goal& goal = lab_.archive.goal(index);
    const double weight = goal.weight * (goal.tainted && goal.distance == 0 ? 0.2 : 1);
    // Most hazards cannot happen, so they give way sooner than branches do.
    const double cost = efforts_[index][strategy].cost + 20;
    const double spent = cost * (lab_.model.sites[goal.site].purpose == Purpose::kHazard ? 1 + cost / 500 : 1) / weight;
    if (spent >= least || !kStrategies[strategy].suits(lab_, goal)) continue;
    least = spent;
    chosen = index;
  }
  return chosen;
}

Schedule::Choice Schedule::Next() {
  constexpr double kUndirected = 64;
  std::array<size_t, kStrategies.size()> order{};
  for (size_t i = 0; i < order.size(); ++i) order[i] = i;
  std::ranges::sort(order, {}, [&](size_t i) { return std::pair(ledgers_[i].clock, i); });
  for (const size_t i : order) {
    if (!ledgers_[i].enabled) continue;
    const std::optional<uint32_t> goal = kStrategies[i].suits ? ChooseGoal(i) : 0;
    if (!goal) continue;
    for (Ledger& idle : ledgers_) idle.clock = std::max(idle.clock, ledgers_[i].clock);
    if (!kStrategies[i].suits) return {.strategy = i, .allowance = kUndirected};
    Effort& effort = efforts_[*goal][i];
    const double distance = lab_.archive.goal(*goal).distance;
    const bool advancing = distance < 0.95 * std::exchange(effort.distance, distance);
    return {.strategy = i,
            .turn = {*goal, effort.turns, advancing},
            .allowance = std::min(100 + 0.5 * effort.cost, 2500.0)};
  }
  // The chosen strategies have nothing to aim at until some input reaches an open goal.
  const auto random = std::ranges::find(kStrategies, &RandomSearch, &Strategy::take_turn);
  return {.strategy = static_cast<size_t>(random - kStrategies.begin()), .allowance = 8};
}

void Schedule::Account(const Choice& choice, double cost, double reward) {
  constexpr double kMemory = 3000;  // The cost after which a gain counts for about a third.
  Ledger& ledger = ledgers_[choice.strategy];
  const double fading = std::exp(-cost / kMemory);
  ledger.cost = ledger.cost * fading + cost;
  ledger.reward = ledger.reward * fading + reward;

  const auto yield = [](const Ledger& of) { return (of.reward + 0.02) / (of.cost + 200); };
  double best = 0;
  for (const Ledger& other : ledgers_) best = std::max(best, other.enabled && other.cost > 0 ? yield(other) : 0);
  const double standing = best > 0 ? std::min(1.0, yield(ledger) / best) : 1;
  ledger.clock +=
      cost / (kStrategies[choice.strategy].share * (1 + 2 * standing) + 0.2 * standing * std::min(1.0, ledger.reward));
  if (kStrategies[choice.strategy].suits) {
    Effort& effort = efforts_[choice.turn.goal][choice.strategy];
    effort.cost += static_cast<float>(cost);
    ++effort.turns;
  }
}

}  // namespace harnessgen
