// Chooses few and simple inputs that together take every branch outcome that the search took.
#pragma once

#include "harnessgen/campaign/campaign.h"
#include "harnessgen/campaign/executor.h"
#include "harnessgen/spec/values.h"

namespace harnessgen::cover {

struct Test {
  Bytes input;
  std::map<uint32_t, uint32_t> hits;  // For each branch outcome that it takes, as a goal.
  std::vector<uint32_t> purpose;      // The ones that it is there for.
  Construction construction;
  std::string result;               // The declaration of the variable that gets the call's value, if it is checked.
  std::vector<std::string> checks;  // C conditions that held after the call.
  std::optional<int> exit_status;   // If it calls exit().
  bool throws = false;
};

// Executions, and the branch outcomes that had been taken by then. It has a point wherever those grew by 2%.
using Timeline = std::vector<std::pair<uint64_t, size_t>>;

std::vector<Test> ChooseTests(const Program& program, const Spec& spec, const campaign::Outcome& outcome,
                              campaign::Executor& executor, Timeline& timeline);

}  // namespace harnessgen::cover
