// Shares one span of time among many targets, by what each still adds to the coverage of all.
#pragma once

#include "harnessgen/campaign/campaign.h"

namespace harnessgen::campaign {

// An outcome for each spec; an empty one for a spec that has a problem. Every target is run, however short the time.
std::vector<Outcome> ShareTime(const std::function<Launch(const Spec&)>& launch, std::span<const Spec> specs,
                               const Options& options, ProgressLine& progress);

}  // namespace harnessgen::campaign
