#include "harnessgen/cover/cover.h"

#include "harnessgen/cover/branches.h"
#include "harnessgen/cover/coverage.h"
#include "harnessgen/cover/findings.h"
#include "harnessgen/cover/test_file.h"

namespace harnessgen::cover {

Report Cover(const Options& options) {
  Subject subject(options);
  const ScratchFolder scratch;
  const fs::path binary = options.harness.empty() ? scratch.path() / "harness" : options.harness;
  if (options.harness.empty()) subject.Build(scratch.path(), binary);
  DeferInterrupts();

  const std::vector<Spec>& specs = subject.specs;
  Report report{.check = "cover", .targets = std::vector<TargetResult>(specs.size())};
  std::vector<Coverage> coverages(specs.size());
  std::vector<Failures> failures(specs.size());
  PlainBuild test_build(subject, PlainBuild::Use::kTests, scratch.path() / "tests");
  Branches branches(subject.program);
  ProgressLine progress;
  ParallelFor(specs.size(), options.threads(), [&](size_t index) {
    const Spec& spec = specs[index];
    TargetResult& result = report.targets[index];
    result = {.name = spec.name, .problem = spec.problem, .skipped = !spec.problem.empty()};
    if (Interrupted() && !result.skipped) result.problem = "the run was interrupted";
    if (!result.problem.empty()) return;
    const campaign::Launch launch{binary, spec.id, !options.unconfined};
    const campaign::Outcome outcome = campaign::RunSearch(launch, spec, options, {&progress});
    campaign::Executor executor(launch);
    Timeline timeline;
    const std::vector<Test> tests = ChooseTests(subject.program, spec, outcome, executor, timeline);
    branches.Add(spec, tests);
    std::vector<Bytes> inputs;
    std::ranges::transform(tests, std::back_inserter(inputs), &Test::input);
    campaign::Corpus(options.output, spec).MarkMinimal(inputs);
    failures[index] = Triage(subject.program, spec, outcome, executor);
    coverages[index] = Measure(subject.program, spec, tests, outcome, executor);
    result = campaign::Summarize(spec, outcome);
    result.extra = ToJson(coverages[index]);
    result.extra["timeline"] = timeline;
    const WrittenTests written = WriteTests(subject, spec, tests, test_build);
    result.extra["test_file"] = written.file.string();
    result.extra["test_build"] = written.command;
    if (!written.warning.empty()) failures[index].notes.push_back(written.warning);
    progress.Print(Describe(coverages[index], result));
  });

  PlainBuild finding_build(subject, PlainBuild::Use::kFindings, scratch.path() / "findings");
  report.findings = ConfirmAll(subject, failures, finding_build);
  for (size_t index = 0; index < specs.size(); ++index) {
    const std::vector<std::string>& notes = failures[index].notes;
    TargetResult& result = report.targets[index];
    for (const std::string& note : notes) progress.Print(fmt::format("{}: note: {}\n", result.name, note));
    if (!notes.empty()) result.extra["notes"] = notes;
    if (result.problem.empty() && coverages[index].tests == 0 && !failures[index].confirmed) {
      result.problem = "no input that the harness could make ran to its end; a spec can say what is valid";
      result.skipped = !specs[index].named;
    }
  }
  progress.Print(WriteCoverage(subject.program, coverages, report.targets, options.output));
  report.extra["branches"] = branches.ToJson();
  return report;
}

}  // namespace harnessgen::cover
