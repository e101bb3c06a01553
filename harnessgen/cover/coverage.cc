#include "harnessgen/cover/coverage.h"

namespace harnessgen::cover {
namespace {

// A spreadsheet would take a field that starts with a sign for a formula.
std::string CsvField(const std::string& text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char c : text) field += std::string(c == '"' ? 2 : 1, c);
  return field + '"';
}

std::string Csv(const std::vector<Coverage>& coverages, const std::vector<TargetResult>& results) {
  std::string text = "function,file,line,outcomes,taken,tests,executions,seconds\r\n";
  for (size_t index = 0; index < coverages.size(); ++index) {
    const Coverage& coverage = coverages[index];
    if (!coverage.spec) continue;
    const Place& place = coverage.spec->signature().place;
    text += fmt::format("{},{},{},{},{},{},{},{:.3f}\r\n", CsvField(coverage.spec->name), CsvField(place.file),
                        place.line, coverage.outcomes, coverage.taken, coverage.tests, results[index].executions,
                        results[index].seconds);
  }
  return text;
}

// The lines are those of conditions, in every function that a target reaches.
std::string Lcov(const Program& program, const std::vector<Coverage>& coverages) {
  std::map<uint32_t, uint64_t> hits;
  std::set<uint32_t> sites;
  for (const Coverage& coverage : coverages) {
    for (const auto& [goal, count] : coverage.hits) hits[goal] += count;
    for (const Function* function : coverage.spec ? coverage.spec->reach : std::vector<const Function*>()) {
      for (uint32_t site = function->first_site; site < function->end_site; ++site) sites.insert(site);
    }
  }
  struct File {
    std::string branches;
    std::map<unsigned, uint64_t> lines;
    size_t found = 0, taken = 0;
  };
  std::map<std::string, File> files;
  for (const uint32_t index : sites) {
    const Site& site = program.sites[index];
    const Place& place = program.site_sources[index].place;
    if (site.purpose != Purpose::kBranch) continue;
    File& file = files[fs::absolute(place.file).lexically_normal()];
    uint64_t evaluations = 0;
    for (uint32_t outcome = 0; outcome < site.outcomes(); ++outcome) evaluations += hits[site.first_goal + outcome];
    file.lines[place.line] = std::max(file.lines[place.line], evaluations);
    for (uint32_t outcome = 0; outcome < site.outcomes(); ++outcome, ++file.found) {
      const uint64_t count = hits[site.first_goal + outcome];
      file.branches +=
          fmt::format("BRDA:{},{},{},{}\n", place.line, index, outcome, evaluations ? std::to_string(count) : "-");
      file.taken += count > 0;
    }
  }
  std::string text;
  for (const auto& [name, file] : files) {
    text += fmt::format("TN:\nSF:{}\n{}BRF:{}\nBRH:{}\n", name, file.branches, file.found, file.taken);
    for (const auto& [line, count] : file.lines) text += fmt::format("DA:{},{}\n", line, count);
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", file.lines.size(),
                        std::ranges::count_if(file.lines, [](const auto& line) { return line.second > 0; }));
  }
  return text;
}

}  // namespace

uint32_t SiteOf(const Program& program, uint32_t goal) {
  return std::ranges::upper_bound(program.sites, goal, {}, &Site::first_goal) - program.sites.begin() - 1;
}

std::string DescribeGoal(const Program& program, uint32_t goal) {
  const uint32_t site = SiteOf(program, goal), outcome = goal - program.sites[site].first_goal;
  const SiteSource& source = program.site_sources[site];
  if (program.sites[site].relation != Relation::kSwitch) return fmt::format("`{}` is {}", source.text, outcome == 1);
  return fmt::format("`{}` is {}", source.text,
                     outcome < source.labels.size() ? source.labels[outcome] : "none of the cases");
}

Coverage Measure(const Program& program, const Spec& spec, const std::vector<Test>& tests,
                 const campaign::Outcome& outcome, campaign::Executor& executor) {
  Coverage coverage{.spec = &spec, .tests = tests.size()};
  for (const Test& test : tests) {
    for (const auto& [goal, count] : test.hits) coverage.hits[goal] += count;
  }
  for (uint32_t index = spec.signature().first_site; index < spec.signature().end_site; ++index) {
    const Site& site = program.sites[index];
    for (uint32_t goal = site.first_goal; site.purpose == Purpose::kBranch && goal < site.first_goal + site.outcomes();
         ++goal) {
      ++coverage.outcomes;
      if (coverage.hits.contains(goal)) continue;
      Coverage::Missed& missed = coverage.missed.emplace_back(
          Coverage::Missed{program.site_sources[index].place, DescribeGoal(program, goal)});
      const auto closest = outcome.closest.find(goal);
      const auto taken = coverage.hits.lower_bound(site.first_goal);
      missed.evaluated = closest != outcome.closest.end() ||
                         (taken != coverage.hits.end() && taken->first < site.first_goal + site.outcomes());
      if (closest == outcome.closest.end()) continue;
      missed.closest = ShowCall(spec.name, spec.model, closest->second);
      missed.faults = executor.Run(closest->second, harnessgen::Search::kUsualSteps).hits[goal] > 0;
    }
  }
  coverage.taken = coverage.outcomes - coverage.missed.size();
  return coverage;
}

Json ToJson(const Coverage& coverage) {
  Json missed = Json::array();
  for (const Coverage::Missed& one : coverage.missed) {
    missed.push_back({{"file", one.place.file},
                      {"line", one.place.line},
                      {"outcome", one.outcome},
                      {"closest", one.closest},
                      {"faults", one.faults}});
  }
  const Place& place = coverage.spec->signature().place;
  return {{"file", place.file},
          {"line", place.line},
          {"inputs", DescribeInputs(*coverage.spec)},
          {"outcomes", coverage.outcomes},
          {"taken", coverage.taken},
          {"tests", coverage.tests},
          {"missed", missed}};
}

std::string Describe(const Coverage& coverage, const TargetResult& result) {
  std::string text = fmt::format("{}: {} of {}, {} ({}, {:.1f} s)\n", result.name, coverage.taken,
                                 Counted(coverage.outcomes, "branch outcome"), Counted(coverage.tests, "test"),
                                 Counted(result.executions, "execution"), result.seconds);
  for (const std::string& line : DescribeInputs(*coverage.spec)) text += "  input   " + line + '\n';
  for (const Coverage::Missed& missed : coverage.missed) {
    text += fmt::format("  missed  {}: {}{}\n", missed.place.text(), missed.outcome,
                        missed.evaluated ? "" : " (never evaluated)");
    if (!missed.closest.empty())
      text += fmt::format("          {}: {}\n", missed.faults ? "only on inputs that do not return" : "closest",
                          missed.closest);
  }
  return text;
}

std::string WriteCoverage(const Program& program, const std::vector<Coverage>& coverages,
                          const std::vector<TargetResult>& results, const Options& options) {
  const fs::path output = options.output;
  WriteFile(output / "coverage.info", Lcov(program, coverages));
  if (options.writes_csv) WriteFile(output / "coverage.csv", Csv(coverages, results));
  Coverage total;
  size_t functions = 0;
  for (const Coverage& coverage : coverages) {
    total.outcomes += coverage.outcomes;
    total.taken += coverage.taken;
    total.tests += coverage.tests;
    functions += coverage.spec != nullptr;
  }
  return fmt::format("\n{} of {} in {}. {}{}\n", total.taken, Counted(total.outcomes, "branch outcome"),
                     Counted(functions, "function"), Counted(total.tests, "test"),
                     options.writes_tests ? ": " + (output / "tests").string() : "");
}

}  // namespace harnessgen::cover
