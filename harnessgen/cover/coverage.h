// Which branch outcomes a target's tests take, on the terminal and in the files that other tools read.
#pragma once

#include "harnessgen/cover/subject.h"
#include "harnessgen/cover/suite.h"

namespace harnessgen::cover {

struct Coverage {
  struct Missed {
    Place place;
    std::string outcome;
    std::string closest;  // The call that came nearest; empty if the condition was never reached.
    bool evaluated = false;
    bool faults = false;  // That call takes the outcome, but does not return.
  };

  const Spec* spec = nullptr;
  size_t outcomes = 0, taken = 0, tests = 0;  // Outcomes are those of the function itself.
  std::vector<Missed> missed;
  std::map<uint32_t, uint64_t> hits;  // Of the tests, for each goal in the program.
};

uint32_t SiteOf(const Program& program, uint32_t goal);
// Such as "`x > 3` is false".
std::string DescribeGoal(const Program& program, uint32_t goal);

Coverage Measure(const Program& program, const Spec& spec, const std::vector<Test>& tests,
                 const campaign::Outcome& outcome, campaign::Executor& executor);
Json ToJson(const Coverage& coverage);
std::string Describe(const Coverage& coverage, const TargetResult& result);

// Writes coverage.info, in LCOV's format, and coverage.csv. Returns the summary to print.
std::string WriteCoverage(const Program& program, const std::vector<Coverage>& coverages,
                          const std::vector<TargetResult>& results, const Options& options);

}  // namespace harnessgen::cover
