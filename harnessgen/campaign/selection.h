// Which of a program's targets a run is to check, given --changed and --shard.
#pragma once

#include <span>

#include "harnessgen/campaign/options.h"
#include "harnessgen/spec/spec.h"

namespace harnessgen::campaign {

// The indexes of the specs that the changes since `options.changed` may affect, which is all without that option.
std::vector<size_t> Affected(const Options& options, const Inputs& inputs, const Program& program,
                             std::span<const Spec> specs);

// This shard's part of those. Throws NothingToCheck if it is empty.
std::vector<size_t> Select(const Options& options, const Inputs& inputs, const Program& program,
                           std::span<const Spec> specs);

}  // namespace harnessgen::campaign
