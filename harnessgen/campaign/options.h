// The options that the checks on source code share.
#pragma once

#include "harnessgen/cli/command.h"
#include "harnessgen/toolchain/process.h"
#include "harnessgen/toolchain/sources.h"

namespace harnessgen::campaign {

enum class Engine : uint8_t { kLibFuzzer, kAfl };

// With neither, a search ends when it has stalled.
struct Budget {
  uint64_t executions = 0;
  Seconds time{0};
};

// "100000x", "30s", "500ms", "5m", "2h", or nothing.
Budget ParseBudget(const std::string& text);

struct Options {
  std::vector<std::string> files, functions, flags;
  std::string output = "harnessgen-out";
  std::string budget, total, engine_name = "libfuzzer", strategies, database, shard, changed;
  uint64_t seed = 1;
  unsigned jobs = 0;
  bool unconfined = false;
  bool oss_fuzz = false;  // For emit.

  Engine engine() const { return engine_name == "afl" ? Engine::kAfl : Engine::kLibFuzzer; }
  unsigned threads() const;
  // Checks the options too, so that a mistake in them is told before any work is done.
  Inputs inputs() const;
  // Whether the target with this index belongs to the shard.
  bool InShard(size_t index) const;
};

// A command with these options, and with those of the search if it `searches`. `options` has to outlive it.
cli::Command SourceCommand(std::string name, std::string summary, Options& options, bool searches);

}  // namespace harnessgen::campaign
