// The decisions of the machine code, as the sites that the search aims at, and the routines that hold them.
#pragma once

#include <functional>

#include "harnessgen/ct/probed_program.h"
#include "mutators/model.h"

namespace harnessgen::ct {

// In the order of Block::first_site. True is a jump that is taken, or a condition that holds.
std::vector<Site> SitesOf(const ProbedProgram& program);

// The blocks from one symbol to the next.
struct Routine {
  const Module* module = nullptr;
  std::string symbol;
  uint32_t first_block = 0, end_block = 0;
  Reach reach;
};

// The roots, and the routines that direct calls and jumps lead to from them.
std::vector<Routine> RoutinesFrom(const ProbedProgram& program, const std::function<bool(const Routine&)>& is_root);

}  // namespace harnessgen::ct
