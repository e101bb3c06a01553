// From the inputs that a search found to flips: one for each condition, made round, measured and confirmed.
#pragma once

#include <memory>

#include "harnessgen/campaign/campaign.h"
#include "harnessgen/campaign/executor.h"
#include "harnessgen/fp/workshop.h"
#include "harnessgen/runtime/fp/observation.h"
#include "mutators/region.h"

namespace harnessgen::fp {

// What one build without probes did, in a process of its own.
struct Seen {
  std::shared_ptr<const Result> result;
  std::string names, printed, thrown;
};

// Runs one build alone.
class Soloist {
 public:
  Soloist(const Workshop& workshop, const fs::path& binary, const std::string& target, int build)
      : executor_(workshop.LaunchOf(binary, target, build)), build_(build) {}

  // A call counts as a hang after a second, or if not `patient` after a tenth of one.
  Seen Run(ByteView input, bool patient = true);

 private:
  campaign::Executor executor_;
  int build_;
};

struct Flip {
  const Subject* subject = nullptr;
  uint32_t condition = 0;
  Bytes input;
  std::vector<Bytes> others;  // Further inputs that flip it.
  uint64_t executions = 0;    // When the search first had one.
  Encounter encounter;
  Difference difference;
  bool overflowed = false;   // A signed integer overflows on the way.
  bool only_effort = false;  // Nothing differs but counters of the work that was done.
  Width width;
  std::array<Seen, 2> seen;
  Json plot;

  Words callers;  // Other targets that flip it, to no graver effect.

  // Set by Explain.
  std::optional<int> right;  // The build that agrees with one in long double.
  std::string verdict;       // Of that build, in words.
  std::string remedy;        // The smallest change of flags that removes the flip.
};

// The more serious comes first: by consequence, then by the order of magnitude of a jump, then by width. Those
// that change only counters come after these, and those after an overflow last.
bool Outranks(const Flip& first, const Flip& second);
// The same but for the width.
bool AsGrave(const Flip& first, const Flip& second);

// All that became of one subject.
struct Examined {
  const Subject* subject = nullptr;
  campaign::Outcome outcome;
  std::vector<Flip> flips;
  std::map<uint32_t, Encounter> nearest;  // For each other condition that was reached.
  Words doubts;                           // Differences that were seen, but are no confirmed flips.
};

// Without `refines`, the inputs stay as they are and nothing is measured.
void Examine(const Workshop& workshop, const fs::path& binary, const Sites& sites, Examined& examined,
             bool refines = true);

// The same for one saved input, in place of a search. Anything but kReturned means that nothing was compared.
Ending Reexamine(const Workshop& workshop, const fs::path& binary, const Sites& sites, Examined& examined,
                 const Bytes& input);

// Leaves out the flips that a target has only from another that it calls.
std::vector<Flip*> DistinctFlips(std::vector<Examined>& results);

}  // namespace harnessgen::fp
