// Hill climbing over typed mutations. It needs no slope, so it also changes lengths, lists and trees.
#include "mutators/strategies/pursuit.h"

namespace harnessgen {
namespace {

// Lower is better: how much of the route remains, then the distance where it left off.
using Score = std::pair<uint32_t, double>;

Score Rate(const Route& route, const Trace& trace, const Reading& reading, bool lost_counts) {
  if (!reading.lost()) return {0, reading.distance()};
  if (!lost_counts) return {UINT32_MAX, kFar};
  const std::vector<Obstacle> obstacles = route.Obstacles(trace);
  return obstacles.empty() ? Score(UINT32_MAX, kFar) : Score(obstacles[0].remaining, obstacles[0].reading.distance());
}

}  // namespace

Task<bool> Climb(Lab& lab, const Route& route, Attempt& attempt, Aim aim, int patience) {
  Sample sample, donor;
  lab.codec.Parse(lab.archive.PickEntry().input, donor);
  lab.codec.Parse(attempt.input, sample);
  Score score = attempt.reading.lost() ? Score(UINT32_MAX, kFar) : Score(0, attempt.reading.distance());
  size_t size_limit = sample.bytes.size() * 2 + 32;  // Drifting along a plateau must not bloat the input.
  Bytes input;
  for (int idle = 0; idle < patience; ++idle) {
    lab.mutator.Mutate(sample, donor, input);
    const Trace& trace = co_await lab.Run(input);
    const Reading reading = route.Read(trace, aim);
    const Score rated = Rate(route, trace, reading, score.first > 0);
    const bool done = reading.met() && (trace.completed() || aim.repair);
    if (!done && (rated > score || (rated == score && (input.size() > size_limit || trace.ending == Ending::kSlow))))
      continue;
    if (rated.first < score.first || rated.second < score.second * 0.99) idle = 0;
    if (rated < score) size_limit = input.size() * 2 + 32;
    score = rated;
    attempt.input = input;
    attempt.reading = reading;
    if (done) co_return true;
    lab.codec.Parse(input, sample);
  }
  co_return false;
}

Task<bool> HillClimbing(Lab& lab, Turn turn) {
  Pursuit pursuit(lab, turn);
  if (!co_await pursuit.Begin()) co_return false;
  if (pursuit.WantsRestart()) {
    lab.mutator.Generate(pursuit.attempt.input);
    pursuit.attempt.reading = {};
  }
  co_return co_await Climb(lab, pursuit.route, pursuit.attempt, pursuit.aim, 60 + 20 * turn.earlier);
}

}  // namespace harnessgen
