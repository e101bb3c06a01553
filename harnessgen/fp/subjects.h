// A subject is one target under one pair of builds, with inputs that mean the same to both.
#pragma once

#include "harnessgen/fp/readings.h"

namespace harnessgen::fp {

// The target as one build has it.
struct Side {
  Build build;
  const Reading* reading = nullptr;
  const Spec* spec = nullptr;
  Model layout;
};

struct Subject {
  const Pair* pair = nullptr;
  Spec spec;           // For the search: the first side's, with an id of its own.
  std::string target;  // An id that the subjects of one function share.
  std::array<Side, 2> sides;
  bool float_values = false;
  std::string obstacle;    // Why the pair does not apply to it. The sides are then not set.
  bool identical = false;  // The builds have the same machine code.

  bool searchable() const { return obstacle.empty() && spec.problem.empty() && !identical; }
};

// The subjects of this shard, target by target. They point to the pairs and the readings.
std::vector<Subject> ChooseSubjects(const Request& request, const std::vector<Pair>& pairs, Readings& readings);

// The subject's target in one more build. Throws if that has no such target, or takes other inputs.
Side SideFor(const Subject& subject, const Build& build, const Reading& reading);

}  // namespace harnessgen::fp
