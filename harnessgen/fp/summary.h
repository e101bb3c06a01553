// What was explored: the grid of targets and pairs, and how near the conditions that did not flip came.
#pragma once

#include "harnessgen/fp/flips.h"

namespace harnessgen::fp {

// Prints the summary, and returns each target's entry in the report. `results` is in the order of the subjects.
std::vector<TargetResult> Summarize(const std::vector<Examined>& results, const Sites& sites);

}  // namespace harnessgen::fp
