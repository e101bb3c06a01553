// The decisions of the machine code, as the sites that the search aims at.
#pragma once

#include "harnessgen/ct/probed_program.h"
#include "mutators/model.h"

namespace harnessgen::ct {

// In the order of Block::first_site. True is a jump that is taken, or a condition that holds.
std::vector<Site> SitesOf(const ProbedProgram& program);

// The sites of the functions that direct calls and jumps lead to from `symbol`.
std::vector<Reach> ReachOf(const ProbedProgram& program, const std::string& symbol);

}  // namespace harnessgen::ct
