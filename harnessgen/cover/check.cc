#include "harnessgen/cover/check.h"

#include "harnessgen/campaign/emit.h"
#include "harnessgen/campaign/oss_fuzz.h"
#include "harnessgen/cover/cover.h"
#include "harnessgen/cover/findings.h"

namespace harnessgen::cover {
namespace {

int EmitHarnesses(const Options& options) {
  const fs::path folder = fs::path(options.output) / "harness";
  const FolderLock lock(options.output);
  Subject subject(options);
  const campaign::Linking linking = subject.Build(folder / "source", folder / "source/all");
  fs::remove(folder / "source/all");
  if (options.oss_fuzz)
    return campaign::EmitOssFuzz({"cover", subject.inputs, subject.program, subject.specs, linking, true},
                                 options.output);
  for (const Spec& spec : subject.specs) {
    if (spec.problem.empty()) {
      fmt::print("{}", campaign::Emit(linking, spec, folder / "cover" / spec.id));
    } else {
      fmt::print(stderr, "harnessgen: skipped {}: {}\n", spec.name, spec.problem);
    }
  }
  fmt::print("Sources: {}\n", (folder / "source").string());
  return std::ranges::any_of(subject.specs, [](const Spec& spec) { return spec.problem.empty(); }) ? 0 : 2;
}

}  // namespace

cli::Check MakeCheck() {
  const auto options = std::make_shared<Options>();
  const cli::Option sanitize{"--sanitize", "LIST", "Clang's sanitizers, or none", &options->sanitize};
  cli::Check check{
      .run =
          campaign::SourceCommand("cover", "Write tests that reach every branch, and report crashes", *options, true),
      .emit = campaign::SourceCommand("cover", "Harnesses in which a fault of the target is a crash", *options, false),
      .replay = Replay};
  check.run.options.push_back(sanitize);
  check.run.options.push_back(
      {"--total", "5m", "Time for all targets together; most goes to those that still gain", &options->total});
  check.run.options.push_back({"--gtest", "", "Write the tests for GoogleTest", &options->gtest});
  check.examine = [options] { return Cover(*options); };
  check.emit.options.push_back(sanitize);
  check.emit.run = [options] { return EmitHarnesses(*options); };
  return check;
}

}  // namespace harnessgen::cover
