#include "harnessgen/campaign/options.h"

#include <re2/re2.h>
#include <sched.h>

#include <sstream>

#include "harnessgen/toolchain/error.h"
#include "mutators/schedule.h"

namespace harnessgen::campaign {

Budget ParseBudget(const std::string& text) {
  static const std::map<std::string, double> kUnits = {{"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}};
  double number = 0;
  std::string unit;
  if (text.empty()) return {};
  if (!RE2::FullMatch(text, R"(([0-9]+(?:\.[0-9]+)?(?:e[0-9]+)?)(x|ms|s|m|h))", &number, &unit) ||
      number < (unit == "x" ? 1 : 1e-3) || number > 1e18) {
    throw Error("the budget {} is neither a time, such as 30s or 5m, nor a number of executions, such as 100000x",
                text);
  }
  return unit == "x" ? Budget{.executions = static_cast<uint64_t>(number)}
                     : Budget{.time = Seconds(number * kUnits.at(unit))};
}

unsigned Options::threads() const {
  cpu_set_t cores;
  return jobs > 0 ? jobs : sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Inputs Options::inputs() const {
  ParseBudget(budget);
  if (!total.empty() && (ParseBudget(total).executions > 0 || !budget.empty()))
    throw Error("--total takes a time, such as 5m, in place of --budget");
  InShard(0);
  std::istringstream list(strategies);
  for (std::string name; std::getline(list, name, ',');) {
    if (IsStrategy(name)) continue;
    std::vector<std::string_view> known;
    known.reserve(kStrategies.size());
    for (const Strategy& strategy : kStrategies) known.push_back(strategy.name);
    throw Error("--strategy {} is none of: {}", name, fmt::join(known, ", "));
  }
  return SortInputs(files, flags, database);
}

bool Options::InShard(size_t index) const {
  unsigned part = 0, parts = 0;
  if (shard.empty()) return true;
  if (!RE2::FullMatch(shard, "([0-9]+)/([0-9]+)", &part, &parts) || part < 1 || part > parts) {
    throw Error("--shard {} is not I/N with I from 1 to N", shard);
  }
  return index % parts == part - 1;
}

cli::Command SourceCommand(std::string name, std::string summary, Options& options, bool searches) {
  cli::Command command{.name = std::move(name), .summary = std::move(summary), .after_dashes = &options.flags};
  command.options = {
      {"files", "FILE", "Sources, objects and archives. Compiler and linker flags follow --", &options.files},
      {"-f,--function", "NAME", "A target, or a pattern such as 'json_*'", &options.functions},
      {"-o,--output", "DIR", "The output folder; a second run resumes from its corpus", &options.output},
      {"-p,--database", "DIR", "Take each file's flags from DIR/compile_commands.json; with no FILE, the files too",
       &options.database},
      {"-j,--jobs", "N", "Cores to use; 0 for all", &options.jobs},
  };
  if (!searches) {
    command.options.push_back({"--oss-fuzz", "",
                               "Write OUTPUT/oss-fuzz, a project folder for OSS-Fuzz and ClusterFuzzLite",
                               &options.oss_fuzz});
    return command;
  }
  command.options.insert(
      command.options.end(),
      {{"--budget", "30s|100000x", "Time or executions for each target; by default, until the search stalls",
        &options.budget},
       {"--seed", "N", "With a budget in executions, the same seed gives the same result", &options.seed},
       {"--engine", "NAME", "The fuzzer that runs the harness", &options.engine_name, {"libfuzzer", "afl"}},
       {"--strategy", "NAME,...", "Use only these mutators", &options.strategies},
       {"--shard", "I/N", "Check only this part of the targets", &options.shard},
       {"--changed", "REV", "Check only the targets that the changes since this Git revision can affect",
        &options.changed},
       {"--no-confine", "", "Let targets write anywhere, use the network and signal other processes",
        &options.unconfined}});
  return command;
}

}  // namespace harnessgen::campaign
