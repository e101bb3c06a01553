// Shares effort among the strategies, by what each has lately gained for its cost, and among the open goals, by
// their weight and what has been spent on them.
#pragma once

#include <optional>
#include <string_view>

#include "mutators/strategies/strategy.h"

namespace harnessgen {

class Schedule {
 public:
  struct Choice {
    size_t strategy = 0;
    Turn turn;
    double allowance = 0;  // In executions of ordinary cost.
  };

  // `only` is a comma-separated list of strategies; empty for all.
  Schedule(Lab& lab, std::string_view only);

  Choice Next();
  void Account(const Choice& choice, double cost, double reward);

 private:
  struct Ledger {
    bool enabled = false;
    double clock = 0;             // Cost so far, divided by the share at the time. The earliest goes next.
    double cost = 0, reward = 0;  // Of recent turns.
  };
  struct Effort {
    float cost = 0;
    uint32_t turns = 0;
    double distance = kFar;  // When the last turn began.
  };

  std::optional<uint32_t> ChooseGoal(size_t strategy);

  Lab& lab_;
  std::array<Ledger, kStrategies.size()> ledgers_;
  std::vector<std::array<Effort, kStrategies.size()>> efforts_;  // For each goal.
};

// The strategies that --strategy may name.
bool IsStrategy(std::string_view name);

}  // namespace harnessgen
