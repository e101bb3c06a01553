#include "harnessgen/cover/cover.h"

#include "harnessgen/campaign/core.h"
#include "harnessgen/campaign/sharing.h"
#include "harnessgen/cover/branches.h"
#include "harnessgen/cover/coverage.h"
#include "harnessgen/cover/findings.h"
#include "harnessgen/cover/test_file.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::cover {

Report Cover(const Options& options) {
  Subject subject(options);
  RefuseToReplaceOwnTests(subject);
  const ScratchFolder scratch;
  const fs::path binary = options.harness.empty() ? scratch.path() / "harness" : options.harness;
  if (options.harness.empty()) subject.Build(fs::path(options.output) / "cache", binary);
  DeferInterrupts();

  const std::vector<Spec>& specs = subject.specs;
  Report report{.check = "cover", .targets = std::vector<TargetResult>(specs.size())};
  std::vector<Coverage> coverages(specs.size());
  std::vector<Failures> failures(specs.size());
  std::vector<Suite> suites(specs.size());
  Branches branches(subject.program);
  ProgressLine progress;
  const auto launch = [&](const Spec& spec) { return campaign::Launch{binary, spec.id, !options.unconfined}; };
  std::vector<campaign::Outcome> shared;
  if (!options.total.empty()) shared = campaign::ShareTime(launch, specs, options, progress);
  const unsigned cores = options.threads() / std::max<size_t>(1, std::ranges::count(specs, "", &Spec::problem));
  const auto examine = [&](size_t index) {
    const Spec& spec = specs[index];
    TargetResult& result = report.targets[index];
    result = {.name = spec.name, .problem = spec.problem, .skipped = !spec.problem.empty()};
    if (Interrupted() && !result.skipped && (shared.empty() || shared[index].executions == 0))
      result.problem = "the run was interrupted";
    if (!result.problem.empty()) return;
    const campaign::Outcome outcome =
        shared.empty() ? campaign::RunSearch(launch(spec), spec, options, {.progress = &progress, .cores = cores})
                       : std::move(shared[index]);
    const campaign::OneCore core;
    campaign::Executor executor(launch(spec));
    Timeline timeline;
    suites[index] = {&spec, ChooseTests(subject.program, spec, outcome, executor, timeline)};
    branches.Add(spec, suites[index].tests);
    std::vector<Bytes> inputs;
    std::ranges::transform(suites[index].tests, std::back_inserter(inputs), &Test::input);
    campaign::Corpus(options.output, spec).MarkMinimal(inputs);
    failures[index] = Triage(subject.program, spec, outcome, executor);
    coverages[index] = Measure(subject.program, spec, suites[index].tests, outcome, executor);
    result = campaign::Summarize(spec, outcome);
    result.extra = ToJson(coverages[index]);
    result.extra["timeline"] = timeline;
    progress.Print(Describe(coverages[index], result));
  };
  ParallelFor(specs.size(), options.threads(), [&](size_t index) {
    try {
      examine(index);
    } catch (const Error& error) {
      report.targets[index].problem = error.what();
    }
  });

  PlainBuild test_build(subject, PlainBuild::Use::kTests, scratch.path() / "tests");
  WriteTests(subject, suites, test_build);
  PlainBuild finding_build(subject, PlainBuild::Use::kFindings, scratch.path() / "findings");
  report.findings = ConfirmAll(subject, failures, finding_build);
  for (size_t index = 0; index < specs.size(); ++index) {
    std::vector<std::string>& notes = failures[index].notes;
    TargetResult& result = report.targets[index];
    const Suite& suite = suites[index];
    if (suite.spec && options.writes_tests)
      result.extra.update({{"test_file", suite.file}, {"test_build", suite.command}});
    if (result.problem.empty()) result.problem = failures[index].problem;
    if (!suite.warning.empty()) notes.push_back(suite.warning);
    for (const std::string& note : notes) progress.Print(fmt::format("{}: note: {}\n", result.name, note));
    if (!notes.empty()) result.extra["notes"] = notes;
    const bool rejected = result.executions > 0 && !specs[index].named && failures[index].problem.empty();
    if ((result.problem.empty() || rejected) && coverages[index].tests == 0 && !failures[index].confirmed) {
      result.problem = "no input that the harness could make ran to its end; a spec can say what is valid";
      result.skipped = !specs[index].named;
    }
  }
  progress.Print(WriteCoverage(subject.program, coverages, report.targets, options));
  report.extra["branches"] = branches.ToJson();
  for (const auto& [file, reason] : subject.program.unread)
    report.targets.push_back({.name = file, .problem = reason, .skipped = true});
  return report;
}

}  // namespace harnessgen::cover
