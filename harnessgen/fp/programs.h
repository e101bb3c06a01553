// Compares two finished programs that take their values as arguments. It sees only exit status and output, so it looks
// for a boundary near the start by bisecting on those.
#pragma once

#include <array>
#include <cmath>

#include "harnessgen/report/saved_finding.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen::fp {

// The values that one argument may take.
struct Limit {
  long double low = -INFINITY, high = INFINITY;
  long double least = 0;  // Magnitudes between zero and this are left out.

  bool Allows(long double value) const {
    return low <= value && value <= high && (value == 0 || std::abs(value) >= least);
  }
};

struct Programs {
  std::array<std::string, 2> files;
  std::vector<std::string> start;
  uint64_t executions = 0;  // With neither budget, it ends once it has enough cases or has tried the usual number.
  Seconds time{0};
  uint64_t seed = 1;
  bool confined = true;
  std::vector<Limit> limits;  // For each argument.
};

// A file that can be run, and is no source or library.
bool IsProgram(const fs::path& file);

// Prints the cases that differ, and saves its findings under `output`.
Report ComparePrograms(const Programs& programs, const fs::path& output);

int ReplayPrograms(const SavedFinding& saved);

// Throws unless the text is one finite number.
long double ParseNumber(const std::string& text);

}  // namespace harnessgen::fp
