// The way to a site, learnt from an execution that reached it. It tells how near another execution came to an aim,
// and if that one never reached the site, which condition turned it away.
#pragma once

#include <vector>

#include "mutators/distance.h"

namespace harnessgen {

struct Aim {
  static constexpr int32_t kAny = -1;

  uint32_t site = 0, outcome = 0;
  int32_t occurrence = kAny;  // Which evaluation of the site.
  bool repair = false;        // It only restores the route, so what is held further on does not count yet.
};

struct Reading {
  enum State : uint8_t { kLost, kMissed, kMet };

  State state = kLost;
  double residual = kFar;
  Demand demand{};
  uint32_t position = 0;  // Of the event in the trace.

  bool met() const { return state == kMet; }
  bool lost() const { return state == kLost; }
  double distance() const { return met() ? 0 : Distance(residual); }
  bool Beats(const Reading& other) const {
    return state != other.state ? state > other.state : distance() < other.distance();
  }
};

// A condition that turned an execution away, and how near it came to letting it through.
struct Obstacle {
  Aim aim;
  Reading reading;
  uint32_t remaining = 0;  // Events from there to the end of the route.
};

class Route {
 public:
  explicit Route(const Model& model) : model_(model) {}

  // The route is the first `length` events of the trace.
  void Learn(const Trace& trace, uint32_t length);
  // Outcomes that must not change, though the route does not depend on them: the terms of a flag.
  void Hold(std::vector<Aim> holds) { holds_ = std::move(holds); }

  Reading Read(const Trace& trace, const Aim& aim) const;
  // A few candidates, the likeliest first.
  std::vector<Obstacle> Obstacles(const Trace& trace) const;

  // The aim of giving the event at `position` another outcome, and how near it is.
  Obstacle Flip(const Trace& trace, uint32_t position, uint32_t outcome) const;

 private:
  struct Step {
    uint32_t site, outcome, position;
  };

  Reading ReadEvent(const Trace& trace, uint32_t position, uint32_t outcome) const;
  // The first event that breaks a hold, and the outcome held; the trace's size if there is none.
  std::pair<uint32_t, uint32_t> BrokenHold(const Trace& trace) const;

  const Model& model_;
  std::vector<Step> path_, sorted_;  // In order; and by site and outcome, once each.
  std::vector<Aim> holds_;
};

}  // namespace harnessgen
