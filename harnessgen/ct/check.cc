#include "harnessgen/ct/check.h"

#include "harnessgen/campaign/emit.h"
#include "harnessgen/campaign/oss_fuzz.h"
#include "harnessgen/ct/cc_command.h"
#include "harnessgen/ct/replay.h"
#include "harnessgen/ct/run.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::ct {
namespace {

int Emit(const Options& options) {
  const std::vector<Build> builds = BuildsOf(options, options.inputs());
  if (builds.size() > 1) throw Error("emit ct takes one --build");
  const FolderLock lock(options.output);
  const Reading reading(options, builds[0].other_flags());
  Subject subject(reading, builds[0], options, WorkFolder(options, builds[0]));
  const campaign::Linking linking = subject.Harness(true);
  for (const Spec& spec : subject.specs()) {
    const std::string why = spec.problem.empty() ? subject.WhyUnobservable(spec) : "";
    if (!why.empty()) throw Error("no harness can be made for {}: {}", spec.name, why);
  }
  if (options.oss_fuzz)
    return campaign::EmitOssFuzz({"ct", reading.inputs, reading.program, subject.specs(), linking}, options.output);
  for (const Spec& spec : subject.specs()) {
    if (!spec.problem.empty()) throw Error("no harness can be made for {}: {}", spec.name, spec.problem);
    fmt::print("{}", campaign::Emit(linking, spec, fs::path(options.output) / "harness/ct" / spec.id));
  }
  return 0;
}

cli::Command MakeCommand(std::string summary, bool searches, Options* options) {
  cli::Command command = campaign::SourceCommand("ct", std::move(summary), *options, searches);
  command.options.push_back(
      {"--build", "'CC FLAGS'", "A compiler and its flags; may be repeated (default: cc -O2)", &options->builds});
  command.options.push_back({"--leakage",
                             "MODEL",
                             "What an attacker sees of memory: each address, or a cache's hits and misses",
                             &options->leakage_name,
                             {"address", "cache"}});
  if (searches) {
    command.options.push_back({"--matrix", "",
                               "Check each installed compiler, or each --build, at each optimisation level",
                               &options->matrix});
  }
  return command;
}

}  // namespace

cli::Check MakeCheck() {
  const auto options = std::make_shared<Options>();
  cli::Check check{.run = MakeCommand("Find the instructions whose timing depends on a secret", true, options.get()),
                   .emit = MakeCommand("Write harnesses in which a leak of a secret is a crash", false, options.get()),
                   .replay = Replay,
                   .tools = {CcCommand()},
                   .examine = [options] { return Examine(*options); },
                   .print = [options](const Report& report) { Print(report, *options); }};
  check.emit.run = [options] { return Emit(*options); };
  return check;
}

}  // namespace harnessgen::ct
