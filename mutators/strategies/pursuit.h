// How the directed strategies begin a turn: from which input, and along which route.
#pragma once

#include "mutators/solver.h"
#include "mutators/strategies/strategy.h"

namespace harnessgen {

class Pursuit {
 public:
  Pursuit(Lab& lab, Turn turn) : lab(lab), route(lab.model), turn_(turn) {}

  // Runs a start, which is the closest input at first and later some other, and learns the route from it.
  Task<bool> Begin();
  // Whether this turn should leave that start for a random input, and regain the route from there.
  bool WantsRestart() { return turn_.earlier >= 2 && !turn_.advancing && lab.random.OneIn(3); }

  Lab& lab;
  Route route;
  Aim aim;
  Attempt attempt;

 private:
  Turn turn_;
};

// Accepts each random mutation that is no further from the aim, until `patience` of them in a row bring no gain.
// True if the aim is met by an execution that ran to its end; the lab's trace is then that one's.
Task<bool> Climb(Lab& lab, const Route& route, Attempt& attempt, Aim aim, int patience);

}  // namespace harnessgen
