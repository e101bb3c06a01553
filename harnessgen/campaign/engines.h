// How each engine is started, unattended.
#pragma once

#include "harnessgen/campaign/launch.h"
#include "harnessgen/campaign/options.h"
#include "harnessgen/campaign/team.h"

namespace harnessgen::campaign {

// The station's mailbox has the search's settings by now.
Invocation EngineCommand(Engine engine, const Station& station, const Team& team, unsigned member);

}  // namespace harnessgen::campaign
