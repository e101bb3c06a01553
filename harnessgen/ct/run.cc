#include "harnessgen/ct/run.h"

#include <fmt/ranges.h>

#include "harnessgen/campaign/campaign.h"
#include "harnessgen/campaign/selection.h"
#include "harnessgen/ct/matrix.h"
#include "harnessgen/ct/replay.h"
#include "harnessgen/ct/verdict.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::ct {
namespace {

std::string Listed(const std::vector<std::string>& lines) {
  constexpr size_t kMost = 8;
  std::string text;
  for (const std::string& line : std::span(lines).first(std::min(lines.size(), kMost))) text += "  " + line + '\n';
  return lines.size() > kMost ? text + fmt::format("  and {} more, which the report lists\n", lines.size() - kMost)
                              : text;
}

class Run {
 public:
  explicit Run(const Options& options) : options_(options) {}

  void Check(const Build& build) {
    const Reading& reading = readings_.try_emplace(build.other_flags(), options_, build.other_flags()).first->second;
    std::vector<size_t> own;
    for (const size_t index : campaign::Affected(options_, reading.inputs, reading.program, reading.specs)) {
      if (options_.InShard(turn_++)) own.push_back(index);
    }
    if (own.empty()) return;
    const fs::path folder = WorkFolder(options_, build), harness = folder / "harness";
    std::optional<Subject> subject;
    try {
      campaign::LinkHarness(subject.emplace(reading, build, options_, folder).Harness(false), options_.engine(),
                            harness);
    } catch (const std::runtime_error& error) {
      if (!options_.matrix) throw;
      for (const size_t index : own) {
        report_.targets.push_back(
            {.name = reading.specs[index].name, .problem = error.what(), .extra = {{"build", build.name()}}});
      }
      return;
    }
    std::vector<Verdict> verdicts(own.size());
    ParallelFor(own.size(), options_.threads(),
                [&](size_t index) { verdicts[index] = CheckTarget(*subject, subject->specs()[own[index]], harness); });
    for (size_t index = 0; index < own.size(); ++index) Record(subject->specs()[own[index]], build, verdicts[index]);
  }

  const Report& report() const { return report_; }

 private:
  struct Verdict {
    TargetResult result;
    std::vector<Witnessed> findings;
  };

  Verdict CheckTarget(Subject& subject, const Spec& spec, const fs::path& harness) {
    if (!spec.problem.empty()) return {{.name = spec.name, .problem = spec.problem, .skipped = true}};
    if (const std::string why = subject.WhyUnobservable(spec); !why.empty())
      return {{.name = spec.name, .problem = why}};
    if (Interrupted()) return {{.name = spec.name, .problem = "the run was interrupted"}};
    const Trial trial(harness, spec, options_);
    const campaign::Outcome outcome = campaign::RunSearch(trial.launch(), spec, options_, {.progress = &progress_});

    const std::scoped_lock lock(symbolizing_);
    const std::vector<Leak> leaks = ExamineSuspects(subject, spec, trial);
    Verdict verdict{{.name = spec.name, .executions = outcome.executions, .seconds = outcome.seconds},
                    FindingsOf(subject, spec, leaks)};
    const std::vector<std::string> remarks = Remarks(subject, spec, trial);
    std::vector<std::string> problems = BlindSpots(subject, trial, leaks);
    if (verdict.findings.empty()) {
      std::string why = WhyNoPairs(subject, trial, outcome.executions);
      if (why.empty()) why = WhyCutShort(subject, trial);
      if (!why.empty()) problems = problems + std::vector{why} + remarks;
    }
    verdict.result.problem = fmt::to_string(fmt::join(problems, "\n  "));

    const Exploration explored = Explored(subject, trial);
    const uint64_t pairs = trial.ledger().counts().pairs, confirmed = std::ranges::count_if(leaks, &Leak::confirmed);
    verdict.result.extra = {{"pairs", pairs},
                            {"branch_outcomes", explored.outcomes},
                            {"reached", explored.reached},
                            {"doubtful", explored.doubtful},
                            {"unreached", explored.unreached},
                            {"remarks", remarks}};
    const std::string word = confirmed          ? Counted(confirmed, "leaking instruction")
                             : problems.empty() ? "no leak"
                                                : "inconclusive";
    std::string summary = fmt::format("{} ({}): {} in {} of calls, {} of {} reached, {:.1f} s\n", spec.name,
                                      subject.build().name(), word, Counted(pairs, "pair"), explored.reached,
                                      Counted(explored.outcomes, "branch outcome"), outcome.seconds);
    summary +=
        Listed(!confirmed && problems.empty() ? explored.doubtful + remarks + explored.unreached : explored.doubtful);
    options_.matrix ? progress_.Update(summary.substr(0, summary.find('\n'))) : progress_.Print(summary);
    return verdict;
  }

  // A line that leaks in several builds is one finding.
  void Record(const Spec& spec, const Build& build, Verdict& verdict) {
    std::set<std::string> rules;
    for (Witnessed& found : verdict.findings) {
      rules.insert(found.finding.rule);
      const auto key = [](const Finding& one) { return std::tie(one.rule, one.target, one.file, one.line); };
      const auto known = std::ranges::find(report_.findings, key(found.finding), key);
      if (known == report_.findings.end()) {
        found.finding.extra["builds"] = {build.name()};
        SaveForReplay(found, spec, build, options_);
        report_.findings.push_back(found.finding);
        continue;
      }
      known->extra["builds"].push_back(build.name());
      if (known->details.back().first != "also with") known->details.emplace_back("also with", "");
      std::string& also = known->details.back().second;
      also += (also.empty() ? "" : ", ") + build.name();
    }
    verdict.result.extra["build"] = build.name();
    verdict.result.extra["rules"] = rules;
    report_.targets.push_back(verdict.result);
  }

  const Options& options_;
  std::map<std::vector<std::string>, Reading> readings_;
  Report report_{.check = "ct"};
  ProgressLine progress_;
  std::mutex symbolizing_;
  size_t turn_ = 0;
};

}  // namespace

fs::path WorkFolder(const Options& options, const Build& build) {
  std::string name = build.name().substr(0, 100);
  std::erase(name, ' ');
  std::ranges::replace_if(name, [](unsigned char c) { return !std::isalnum(c) && c != '-' && c != '+'; }, '_');
  return fs::absolute(options.output) / "build/ct" / name;
}

Report Examine(const Options& options) {
  const std::vector<Build> builds = BuildsOf(options, options.inputs());
  DeferInterrupts();
  Report report;
  {
    Run run(options);
    size_t done = 0;
    for (; done < builds.size() && !Interrupted(); ++done) run.Check(builds[done]);
    report = run.report();
    for (const Build& build : std::span(builds).subspan(done)) {
      report.targets.push_back({.name = build.name(), .problem = "the run was interrupted", .extra = {{"build", ""}}});
    }
  }
  report.extra["leakage"] = options.leakage_name;
  if (report.targets.empty()) throw NothingToCheck("there are more shards than targets, or no change reaches one");
  return report;
}

void Print(const Report& report, const Options& options) {
  PrintFindings(report);
  if (options.matrix) fmt::print("\n{}", Matrix(report, BuildsOf(options, options.inputs())));
}

}  // namespace harnessgen::ct
