// What was explored: the grid of targets and pairs, and how near the conditions that did not flip came.
#pragma once

#include "harnessgen/fp/flips.h"

namespace harnessgen::fp {

// Why the builds cannot be said to agree on the inputs that were examined. Empty if they can.
std::string DoubtOf(const Examined& examined);
// Why a search that found nothing says nothing. Empty if it is a clean result, or has flips.
std::string ProblemOf(const Examined& examined, const Sites& sites);

// Prints the summary, and returns each target's entry in the report. `results` is in the order of the subjects.
std::vector<TargetResult> Summarize(const std::vector<Examined>& results, const Sites& sites);

}  // namespace harnessgen::fp
