// Every condition that a target can reach, with a call that takes each of its outcomes, for the HTML report.
#pragma once

#include <mutex>

#include "harnessgen/cover/suite.h"

namespace harnessgen::cover {

class Branches {
 public:
  explicit Branches(const Program& program) : program_(program) {}

  // From any thread.
  void Add(const Spec& spec, const std::vector<Test>& tests);
  Json ToJson() const;

 private:
  struct Witness {
    std::pair<size_t, std::string> rank;  // The target that is nearest to the condition wins.
    std::string call;
  };

  const Program& program_;
  std::mutex mutex_;
  std::set<const Function*> functions_;
  std::map<uint32_t, Witness> witnesses_;  // By goal.
};

}  // namespace harnessgen::cover
