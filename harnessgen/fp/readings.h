// The sources as each build sees them. Builds whose flags make no difference to the text share one reading.
#pragma once

#include <list>

#include "harnessgen/fp/pairs.h"
#include "harnessgen/spec/spec.h"

namespace harnessgen::fp {

struct Reading {
  Words flags;
  std::optional<frontend::Precision> precision;

  Program program;
  std::vector<Words> user_flags;         // For each unit, without the build's.
  std::vector<Spec> specs, float_specs;  // The same targets; in the second, every real is a value that a float holds.
  std::vector<frontend::Snag> snags;
  std::vector<Place> retyped;
};

class Readings {
 public:
  // Rewritten sources go into `folder`. It begins with `pair`, and with `prunes` it then drops the sources that no
  // target calls into, since each of them would be compiled many times.
  Readings(const Request& request, const Pair& pair, bool prunes, fs::path folder);

  const Inputs& inputs() const { return inputs_; }
  bool pruned() const { return pruned_; }
  // Throws if the sources do not compile that way.
  const Reading& Of(const Build& build);

 private:
  void ReadSideBySide(const Build& first, const Build& second);
  void Prune();
  Words FlagsThatMatter(const Build& build) const;
  const Reading* Find(const Build& build) const;
  Reading Read(const Build& build, const Reading* original, unsigned jobs) const;

  const Request& request_;
  Inputs inputs_;
  fs::path folder_;
  std::list<Reading> readings_;
  bool pruned_ = false;
  bool tests_machine_ = false;  // The sources look at macros that flags such as -mfma set.
};

// Whether a flag can change the text that is compiled, whatever that is.
bool IsPreprocessorFlag(const std::string& flag);

// The spec in `others` for the same function, or null.
const Spec* Counterpart(const Spec& spec, const std::vector<Spec>& own, const std::vector<Spec>& others);

}  // namespace harnessgen::fp
