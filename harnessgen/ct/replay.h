// A finding's pair of inputs, saved, and tried again on a new build of today's sources.
#pragma once

#include "harnessgen/ct/findings.h"
#include "harnessgen/report/saved_finding.h"

namespace harnessgen::ct {

// Sets the finding's `replay`.
void SaveForReplay(Witnessed& found, const Spec& spec, const Build& build, const Options& options);

int Replay(const SavedFinding& saved);

}  // namespace harnessgen::ct
