// All that the harnessgen program knows of a check.
#pragma once

#include <functional>
#include <vector>

#include "harnessgen/cli/command.h"
#include "harnessgen/report/saved_finding.h"

namespace harnessgen::cli {

struct Check {
  Command run;   // harnessgen NAME. Its name is the first part of the check's rules.
  Command emit;  // harnessgen emit NAME
  // 1 while the fault is there, 0 once it is fixed. Throws if it cannot tell.
  std::function<int(const SavedFinding&)> replay;
  std::vector<Command> tools;  // Further subcommands of harnessgen that belong to this check.
};

// The program: the checks' own commands, and those that work on any check's output.
Command Program(const std::vector<Check>& checks);

}  // namespace harnessgen::cli
