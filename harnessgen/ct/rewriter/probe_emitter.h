// Assembles a text again, with the planned probes and the blocks' descriptors, into an object file.
#pragma once

#include "harnessgen/ct/rewriter/probe_plan.h"

namespace harnessgen::ct {

// Where this file's blocks and decisions come among those of the program.
struct Numbering {
  uint32_t first_block = 0, first_site = 0;
};

// References to the functions in `modelled` go to the runtime's models. The object must be linked with -no-pie.
std::string EmitProbes(const std::string& assembly, const Listing& listing, const ProbePlan& plan, Numbering numbering,
                       const std::vector<std::string>& modelled);

// An object file in which each symbol stands for a constant string.
std::string StringsObject(const std::map<std::string, std::string>& strings);

}  // namespace harnessgen::ct
