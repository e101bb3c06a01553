// Runs flips in further builds: one in long double, which says who is right, and others with one flag changed.
#pragma once

#include "harnessgen/fp/flips.h"

namespace harnessgen::fp {

// Sets each flip's `right`, `verdict` and `remedy`. `binary` is the harness that they were found in.
void Explain(Workshop& workshop, const fs::path& binary, const std::vector<Flip*>& flips);

// The changes that may make a pair agree, the smallest first.
struct Change {
  int side = 0;
  Build build;
  std::string text;
};
std::vector<Change> ChangesFor(const Pair& pair, const Words& user_flags);

}  // namespace harnessgen::fp
