// Sorts the inputs that failed into those that may show a fault, and those that only break what the harness guessed.
#pragma once

#include "harnessgen/campaign/campaign.h"
#include "harnessgen/campaign/executor.h"

namespace harnessgen::cover {

struct Suspect {
  Ending ending = Ending::kFault;
  uint64_t cause = 0;
  std::vector<Bytes> inputs;  // The smallest first.
  Place last;                 // The last condition before it failed; for a hang, the loop's.
};

struct Failures {
  std::vector<Suspect> suspects;
  std::vector<std::string> notes;  // On what was set aside.
  bool confirmed = false;
  std::string problem;  // Why a suspect could not be tried.
};

Failures Triage(const Program& program, const Spec& spec, const campaign::Outcome& outcome,
                campaign::Executor& executor);

}  // namespace harnessgen::cover
