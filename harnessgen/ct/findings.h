// Confirmed leaks as findings: one for each rule and source line, which lists all its instructions.
#pragma once

#include "harnessgen/ct/leaks.h"
#include "harnessgen/report/report.h"

namespace harnessgen::ct {

struct Witnessed {
  Finding finding;
  InputPair pair;        // That of its first instruction.
  std::string function;  // The one that its line is in.
};

std::vector<Witnessed> FindingsOf(Subject& subject, const Spec& spec, const std::vector<Leak>& leaks);

// Where the user's code is at an instruction, innermost first. If none of it is the user's, the open calls say.
std::vector<Frame> BlameFrames(Subject& subject, Spot spot, const Context& context);

}  // namespace harnessgen::ct
