// Reads C and C++ with Clang. Nothing of Clang shows in this header, or in what it gives back.
#pragma once

#include "harnessgen/spec/program.h"

namespace harnessgen::frontend {

// What Unit::probed reports.
struct Probing {
  bool conditions = true;  // Otherwise only assumptions are probed, and the rest of the code is as it was.
  bool hazards = true;     // Divisors and indices.
  bool decisions = false;  // Each decision on a real gets one of fp's probes, and a second site for its flip.
};

// Throws, with Clang's diagnostics, if a source does not compile.
Program Analyze(const std::vector<Source>& sources, Probing probing = {}, unsigned jobs = 1);

// The flags that Clang knows, less those that choose its outputs or instrument the code, plus those that let it take
// the old C that gcc takes.
std::vector<std::string> ClangFlags(const std::vector<std::string>& flags);

// Leaves out the sources that Analyze would.
Inputs WithoutUnusable(Inputs inputs, unsigned jobs);

}  // namespace harnessgen::frontend
