// What a search that found no leak is worth: how much it explored, and what kept it from seeing.
#pragma once

#include "harnessgen/ct/leaks.h"

namespace harnessgen::ct {

// Why some of what ran could not be judged; empty if all could.
std::vector<std::string> BlindSpots(Subject& subject, const Trial& trial, const std::vector<Leak>& leaks);

// Why no pair of calls was compared, if none was. `executions` is how many inputs were tried.
std::string WhyNoPairs(Subject& subject, const Trial& trial, uint64_t executions);

// The first place that only calls which crashed or were stopped came to, if the code goes on from there.
std::string WhyCutShort(Subject& subject, const Trial& trial);

// Inputs that were valid, but did not run to their end, and globals that were not varied.
std::vector<std::string> Remarks(Subject& subject, const Spec& spec, const Trial& trial);

// The conditional jumps of the routines that ran, and of those that they call directly.
struct Exploration {
  uint32_t outcomes = 0, reached = 0;
  // Each jump that has not gone both ways, with its line. It is doubtful if a secret was seen to change its operands.
  std::vector<std::string> doubtful, unreached;
};

Exploration Explored(Subject& subject, const Trial& trial);

}  // namespace harnessgen::ct
