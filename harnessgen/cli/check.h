// All that the harnessgen program knows of a check.
#pragma once

#include <functional>
#include <vector>

#include "harnessgen/cli/command.h"
#include "harnessgen/report/saved_finding.h"
#include "harnessgen/report/terminal.h"

namespace harnessgen::cli {

struct Check {
  // harnessgen NAME, whose name is the first part of the check's rules. It has --output, --shard and --changed, and
  // what it runs is `examine`.
  Command run;
  Command emit;  // harnessgen emit NAME
  // 1 while the fault is there, 0 once it is fixed. Throws if it cannot tell.
  std::function<int(const SavedFinding&)> replay;
  std::vector<Command> tools;  // Further subcommands of harnessgen that belong to this check.
  // Runs the check, in an output folder that has been claimed for it. The report is stored and printed for it.
  std::function<Report()> examine;
  std::function<void(const Report&)> print = PrintFindings;
};

// The program: the checks' own commands, and those that work on any check's output, and `tools`.
Command Program(const std::vector<Check>& checks, const std::vector<Command>& tools);

}  // namespace harnessgen::cli
