// Flips as findings, the most serious first.
#pragma once

#include "harnessgen/fp/flips.h"

namespace harnessgen::fp {

// A condition that flips under several pairs is one finding. Each is saved with its input and its reproducer.
std::vector<Finding> SaveFindings(std::vector<Flip*> flips, const Sites& sites, const Workshop& workshop);

}  // namespace harnessgen::fp
