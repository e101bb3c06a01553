#include "harnessgen/cli/check.h"

#include <memory>

#include "harnessgen/cli/config.h"
#include "harnessgen/cli/manual.h"
#include "harnessgen/cli/run.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::cli {
namespace {

Command ReplayCommand(const std::vector<Check>& checks) {
  const auto folder = std::make_shared<std::string>();
  return {.name = "replay",
          .summary = "Try a saved finding on today's sources: status 1 while the fault is there, 0 once it is fixed",
          .options = {{"finding", "FOLDER", "A folder under OUTPUT/findings", folder.get()}},
          .run = [=] {
            if (folder->empty()) throw Error("replay needs a finding: a folder under OUTPUT/findings");
            const SavedFinding saved = LoadFinding(*folder);
            for (const Check& check : checks) {
              if (saved.finding.rule.starts_with(check.run.name + "/")) return check.replay(saved);
            }
            throw Error("no check has the rule {}", saved.finding.rule);
          }};
}

}  // namespace

Command Program(const std::vector<Check>& checks, const std::vector<Command>& tools) {
  Command program{.name = "harnessgen", .summary = "Generates libFuzzer and AFL++ harnesses, and runs checks on them"};
  Command emit{.name = "emit", .summary = "Write a check's stand-alone harness, without running it"};
  std::vector<Command> family;
  for (const Check& check : checks) family.insert(family.end(), {RunCommand(check), check.emit});
  for (size_t index = 0; index < family.size(); ++index) {
    (index % 2 ? emit : program).subcommands.push_back(Configured(family[index], family));
  }
  program.subcommands.insert(program.subcommands.end(), {emit, ReplayCommand(checks), AcceptCommand(), MergeCommand()});
  program.subcommands.insert(program.subcommands.end(), tools.begin(), tools.end());
  for (const Check& check : checks) {
    program.subcommands.insert(program.subcommands.end(), check.tools.begin(), check.tools.end());
  }
  program.subcommands.push_back(ManualCommand(program));
  return program;
}

}  // namespace harnessgen::cli
