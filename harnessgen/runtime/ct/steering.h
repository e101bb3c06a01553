// Makes the second call of a pair take the first call's side at jumps that are known to depend on a secret. The calls
// then stay in step, and whatever still differs comes from the secrets themselves and not from the way that was
// taken. This finds the leaks that no two secrets reach on equal paths.
#pragma once

#include "harnessgen/runtime/ct/difference.h"

namespace harnessgen::ct {

// Replaces the jumps by traps. If the call leaves `guide` at some other jump, it soon ends as if it had crashed.
void BeginSteering(std::span<const Block* const> jumps, Words guide);
void EndSteering();

}  // namespace harnessgen::ct
