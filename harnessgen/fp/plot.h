// What each build gives on either side of a flip, for the HTML report to draw.
#pragma once

#include "harnessgen/fp/flips.h"

namespace harnessgen::fp {

// Moves the real that decides the condition through the flip. `observe` gives null where the builds cannot be
// compared. The result is null for a crash or a hang, which have no value to draw.
Json PlotAround(const Flip& flip, const Sites& sites, const std::function<const Observation*(ByteView)>& observe);

}  // namespace harnessgen::fp
