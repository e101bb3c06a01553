// The strategies. Each is a coroutine that takes one turn; the schedule ends the turn when its allowance is spent.
// To add one, write its function in this folder and list it in kStrategies.
#pragma once

#include <array>
#include <string_view>

#include "mutators/lab.h"
#include "mutators/route.h"

namespace harnessgen {

struct Turn {
  uint32_t goal = 0;       // For a directed strategy: the open goal to pursue.
  uint32_t earlier = 0;    // The turns that this strategy has had at that goal.
  bool advancing = false;  // The goal has come clearly nearer since the last of them began.
};

struct Strategy {
  std::string_view name;
  Task<bool> (*take_turn)(Lab& lab, Turn turn);
  // Null if it is not directed at a goal; else whether it can do anything for this one.
  bool (*suits)(const Lab& lab, const Goal& goal);
  double share;  // Of the effort, while nothing makes progress.
};

Task<bool> TypedMutation(Lab& lab, Turn turn);
Task<bool> RandomSearch(Lab& lab, Turn turn);
Task<bool> EngineMutation(Lab& lab, Turn turn);
Task<bool> Avm(Lab& lab, Turn turn);
Task<bool> HillClimbing(Lab& lab, Turn turn);
Task<bool> PointerRules(Lab& lab, Turn turn);
Task<bool> Boundary(Lab& lab, Turn turn);

bool SuitsBoundary(const Lab& lab, const Goal& goal);
inline bool SuitsAll(const Lab& lab, const Goal& goal) { return !SuitsBoundary(lab, goal); }
bool SuitsPointerRules(const Lab& lab, const Goal& goal);

inline constexpr auto kStrategies = std::to_array<Strategy>({
    {"boundary", Boundary, SuitsBoundary, 1.5},
    {"typed", TypedMutation, nullptr, 0.2},
    {"avm", Avm, SuitsAll, 0.5},
    {"hill", HillClimbing, SuitsAll, 0.2},
    {"pointers", PointerRules, SuitsPointerRules, 0.05},
    {"random", RandomSearch, nullptr, 0.02},
    {"engine", EngineMutation, nullptr, 0.03},
});

}  // namespace harnessgen
