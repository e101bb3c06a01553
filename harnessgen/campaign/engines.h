// How each engine is started, unattended.
#pragma once

#include "harnessgen/campaign/launch.h"
#include "harnessgen/campaign/options.h"

namespace harnessgen::campaign {

// The station's mailbox has the search's settings by now.
Invocation EngineCommand(Engine engine, const Station& station);

}  // namespace harnessgen::campaign
