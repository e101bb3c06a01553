// Confirms suspects on a build with no probes, and stores each fault once, with a program that shows it.
#pragma once

#include "harnessgen/cover/plain_build.h"
#include "harnessgen/cover/triage.h"
#include "harnessgen/report/saved_finding.h"

namespace harnessgen::cover {

// `failures` has an entry for each of the subject's specs, and gets notes on what is not confirmed.
std::vector<Finding> ConfirmAll(const Subject& subject, std::vector<Failures>& failures, PlainBuild& build);

int Replay(const SavedFinding& saved);

}  // namespace harnessgen::cover
