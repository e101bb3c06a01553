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
};

class Readings {
 public:
  // Rewritten sources go into `folder`.
  Readings(const Request& request, const Inputs& inputs, fs::path folder)
      : request_(request), inputs_(inputs), folder_(std::move(folder)) {}

  // Reads side by side what two builds need, ahead of Of.
  void Prepare(const Build& first, const Build& second);
  // Throws if the sources do not compile that way.
  const Reading& Of(const Build& build);

 private:
  Words FlagsThatMatter(const Build& build) const;
  const Reading* Find(const Build& build) const;
  Reading Read(const Build& build, const Reading* original, unsigned jobs) const;

  const Request& request_;
  const Inputs& inputs_;
  fs::path folder_;
  std::list<Reading> readings_;
  bool tests_machine_ = false;  // The sources look at macros that flags such as -mfma set.
};

// Whether a flag can change the text that is compiled, whatever that is.
bool IsPreprocessorFlag(const std::string& flag);

// The spec in `others` for the same function, or null.
const Spec* Counterpart(const Spec& spec, const std::vector<Spec>& own, const std::vector<Spec>& others);

}  // namespace harnessgen::fp
