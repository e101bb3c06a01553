// The Alternating Variable Method with repair. It searches along one variable at a time. Where a move breaks a
// condition on the way to the site, it solves that condition again with the other variables, and so it can follow a
// chain of equalities.
#pragma once

#include "mutators/lab.h"
#include "mutators/line_search.h"
#include "mutators/route.h"

namespace harnessgen {

// An input, and how near it came to an aim.
struct Attempt {
  Bytes input;
  Reading reading;
};

class Solver {
 public:
  Solver(Lab& lab, Route& route) : lab_(lab), route_(route) {}

  // Improves `attempt`, with repairs nested up to `depth`. If it returns true, the aim is met and the lab's trace
  // is the attempt's. `patience` adds to its tries at leaving a local optimum.
  Task<bool> Solve(Attempt& attempt, Aim aim, int depth, int patience = 0);

  // Runs `attempt.input` and reads it. If it does not reach the aim's site, and `depth` allows, it is repaired.
  Task<bool> Evaluate(Attempt& attempt, Aim aim, int depth);

 private:
  std::vector<uint32_t> Variables(const Sample& sample, const Attempt& attempt, const Aim& aim);
  Task<LineSearch::Verdict> Move(Attempt& attempt, const Sample& sample, uint32_t field, Aim aim, int depth);
  Task<bool> Descend(Attempt& attempt, Aim aim, int depth, std::vector<uint32_t>& relevant);
  Task<bool> Substitute(Attempt& attempt, const Sample& sample, Aim aim);
  Task<bool> Kick(Attempt& attempt, Aim aim, int depth, const std::vector<uint32_t>& relevant);

  Lab& lab_;
  Route& route_;
  std::vector<uint32_t> locked_;  // The fields that outer searches are moving.
};

}  // namespace harnessgen
