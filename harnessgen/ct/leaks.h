// From what a harness suspects to leaks: each is minimised in the harness, then confirmed on the untouched code.
#pragma once

#include "harnessgen/campaign/launch.h"
#include "harnessgen/ct/confirm.h"
#include "harnessgen/ct/subject.h"
#include "harnessgen/runtime/ct/ledger.h"

namespace harnessgen::ct {

// A target's harness, and the ledger that it writes to.
class Trial {
 public:
  Trial(const fs::path& harness, const Spec& spec, const Options& options);

  const campaign::Launch& launch() const { return launch_; }
  const Ledger& ledger() const { return ledger_; }
  const fs::path& folder() const { return scratch_.path(); }

 private:
  ScratchFolder scratch_;
  Ledger ledger_;
  campaign::Launch launch_;
};

struct Leak {
  Suspect suspect;
  Evidence evidence;
  NotedPair witness;

  bool confirmed() const { return evidence.verdict == Evidence::Verdict::kDiffers; }
};

// One for each instruction that the ledger's suspects lead to, confirmed or not.
std::vector<Leak> ExamineSuspects(Subject& subject, const Spec& spec, const Trial& trial);

}  // namespace harnessgen::ct
