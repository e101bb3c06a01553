// The search as an ask/tell object: it proposes an input, and is told its trace. It knows no engine and does no I/O.
#pragma once

#include <deque>
#include <unordered_map>

#include "mutators/schedule.h"

namespace harnessgen {

struct Request {
  ByteView input;
  uint64_t step_limit = 0;
};

// Hears of the inputs worth storing.
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void Kept(ByteView input) = 0;
  // Called for the first few inputs of each cause: a fault, a crash on a guess, or an execution that would not end.
  virtual void Failed(ByteView input, const Trace& trace) = 0;
};

class Search {
 public:
  static constexpr uint64_t kUsualSteps = 20'000, kLongSteps = 4'000'000, kLongestSteps = 256'000'000;

  struct Settings {
    uint64_t seed = 1;
    std::string_view strategies;  // Comma-separated; empty for all.
    EngineMutator engine;
  };

  Search(const Model& model, const Settings& settings, Listener& listener);

  // The input lives until Tell.
  Request Ask();
  void Tell(const Trace& trace);
  // An execution that the search did not ask for.
  void Observe(ByteView input, const Trace& trace);
  // An input to run before any others: a seed, or part of a corpus.
  void Adopt(ByteView input) { adopted_.emplace_back(input.begin(), input.end()); }

  const Archive& archive() const { return lab_.archive; }
  uint64_t executions() const { return executions_; }
  // Every goal is met, and there is no other fault to look for.
  bool finished() const;
  // It has gone on for much longer without a gain than it took to make the last.
  bool stalled() const;

 private:
  void BeginTurn();
  void EndTurn();
  // Sets up a second try at an input that ran out of room or of steps.
  bool Retry(ByteView input, const Trace& trace);
  bool DeservesPatience(const Trace& trace);
  void NoteFailure(ByteView input, const Trace& trace);

  Lab lab_;
  Schedule schedule_;
  Listener& listener_;
  std::deque<Bytes> adopted_;
  Task<bool> task_;
  Schedule::Choice choice_;
  double turn_cost_ = 0, turn_reward_ = 0, turn_distance_ = 0;

  Request request_;
  int retries_ = 0;  // Of the current proposal.
  Bytes retry_;
  Sample sample_;
  bool from_task_ = false;

  struct Failures {
    uint32_t count = 0;
    size_t shortest = 0;
  };
  std::unordered_map<uint64_t, Failures> failures_;
  std::unordered_map<uint64_t, uint32_t> patience_;  // Long tries so far, for each cause and each goal.
  uint64_t executions_ = 0;
  double cost_ = 0, cost_at_gain_ = 0;
};

}  // namespace harnessgen
