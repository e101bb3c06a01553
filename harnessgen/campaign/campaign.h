// One search: an engine runs one target until the budget is spent, and is restarted whenever it dies.
#pragma once

#include "harnessgen/campaign/corpus.h"
#include "harnessgen/campaign/launch.h"
#include "harnessgen/campaign/options.h"
#include "harnessgen/report/terminal.h"

namespace harnessgen::campaign {

struct Kept {
  Bytes input;
  uint64_t executions = 0;  // When it was found.
};

struct Failure {
  Bytes input;
  Ending ending = Ending::kFault;
  uint64_t cause = 0, executions = 0;
};

struct Outcome {
  std::vector<Kept> kept;
  std::vector<Failure> failures;      // The first few of each cause.
  std::map<uint32_t, Bytes> closest;  // For each goal whose site was reached, but which was not met.
  std::vector<uint32_t> met;          // The goals that were.
  uint64_t executions = 0, completed = 0, rejected = 0;
  double seconds = 0;
  Mailbox::Stop stop = Mailbox::Stop::kRunning;
  std::string problem;  // Why ShareTime could not run its harness.
};

struct Hooks {
  ProgressLine* progress = nullptr;
  // Called a hundred times a second, with the outcome so far. Returning true ends the search.
  std::function<bool(const Outcome&)> enough;
  // Engines to run at once if the budget is a time. Other searches have one, so that a seed repeats them.
  unsigned cores = 1;
};

// Starts from the spec's seeds and the corpus in `options.output`, and adds to that corpus as it goes. Ctrl-C ends it
// early, once DeferInterrupts has been called. Throws if the harness cannot run at all.
Outcome RunSearch(const Launch& launch, const Spec& spec, const Options& options, const Hooks& hooks = {});

// Adds a further search of the same target, whose executions count as later ones.
void Absorb(Outcome& all, Outcome more);

// A target's entry in a report. It has a problem if no input ran to its end and none failed.
TargetResult Summarize(const Spec& spec, const Outcome& outcome);

}  // namespace harnessgen::campaign
