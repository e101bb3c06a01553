// AVM as a strategy. A flag or a count gives the solver no slope, so then it flips the earlier conditions that feed it.
#include "mutators/strategies/pursuit.h"

namespace harnessgen {
namespace {

constexpr int kDepth = 2;

// An outcome that the search met later than its opposite is the harder one, and the one that flags tend to need.
bool IsHarder(const Lab& lab, uint32_t site, uint32_t outcome) {
  const uint32_t first = lab.model.sites[site].first_goal;
  const Goal &goal = lab.archive.goal(first + outcome), &opposite = lab.archive.goal(first + !outcome);
  return !goal.met || (opposite.met && goal.met_at > opposite.met_at);
}

bool CanFlip(const Site& site) {
  return site.relation != Relation::kSwitch && site.purpose <= Purpose::kValue && site.operands != Operands::kFlag &&
         site.operands != Operands::kPointer;
}

// An event before `end` to flip: rather a value than a branch, a late one, and towards the harder outcome.
std::optional<uint32_t> ChooseFlip(Lab& lab, const Trace& trace, uint32_t end, uint32_t fruitful,
                                   const std::vector<uint32_t>& barren) {
  std::optional<uint32_t> chosen;
  double total = 0;
  for (uint32_t i = 0; i < end; ++i) {
    const Event& event = trace.log[i];
    const Site& site = lab.model.sites[event.site];
    if (!CanFlip(site)) continue;
    const double failures = static_cast<double>(std::ranges::count(barren, site.first_goal + event.outcome));
    const double weight = (site.purpose == Purpose::kValue ? 3 : 1) *
                          (site.first_goal + event.outcome == fruitful ? 8 : 1) *
                          (IsHarder(lab, event.site, !event.outcome) ? 4 : 1) * (1 + 2.0 * i / end) /
                          trace.hits[site.first_goal + event.outcome] / (1 + 8 * failures * failures);
    total += weight;
    if (lab.random.Fraction() * total < weight) chosen = i;
  }
  return chosen;
}

std::vector<Aim> HardTerms(const Lab& lab, const Route& route, const Trace& trace, uint32_t end, uint32_t flipped) {
  constexpr size_t kMost = 8;
  std::vector<Aim> holds;
  for (uint32_t i = end; i-- > 0 && holds.size() < kMost;) {
    const Event& event = trace.log[i];
    const Site& site = lab.model.sites[event.site];
    const bool once = trace.hits[site.first_goal] + trace.hits[site.first_goal + 1] == 1;
    if (i != flipped && CanFlip(site) && once && IsHarder(lab, event.site, event.outcome))
      holds.push_back(route.Flip(trace, i, event.outcome).aim);
  }
  return holds;
}

// Flips earlier conditions, and keeps each flip that leaves the aim no further away.
Task<bool> FlipFeeders(Lab& lab, Route& route, Solver& solver, Attempt& attempt, Aim aim, int patience) {
  std::vector<uint32_t> barren;
  for (int idle = 0; idle < patience; ++idle) {
    const Trace& trace = co_await lab.Run(attempt.input);
    attempt.reading = route.Read(trace, aim);
    if (attempt.reading.state != Reading::kMissed) co_return attempt.reading.met();
    const std::optional<uint32_t> position =
        ChooseFlip(lab, trace, attempt.reading.position, lab.feeders[aim.site], barren);
    if (!position) co_return false;
    const Event event = trace.log[*position];
    Obstacle flip = route.Flip(trace, *position, !event.outcome);
    const bool harder = IsHarder(lab, event.site, !event.outcome);
    flip.aim.repair = false;

    Route detour(lab.model);
    detour.Learn(trace, *position);
    if (harder) detour.Hold(HardTerms(lab, route, trace, attempt.reading.position, *position));
    Attempt trial{attempt.input, flip.reading};
    Solver flipper(lab, detour);
    if (co_await flipper.Solve(trial, flip.aim, harder ? kDepth : 0)) {
      trial.reading = route.Read(*lab.trace, aim);
      if (trial.reading.lost()) co_await solver.Evaluate(trial, aim, 1);
    } else {
      trial.reading = {};
    }
    const bool better = trial.reading.Beats(attempt.reading);
    const uint32_t flipped = lab.model.sites[event.site].first_goal + event.outcome;
    if (better) {
      idle = 0;
      lab.feeders[aim.site] = flipped;
      std::erase(barren, flipped);
    } else {
      barren.push_back(flipped);
    }
    if (better || (!attempt.reading.Beats(trial.reading) && (harder || lab.random.OneIn(4))))
      attempt = std::move(trial);
    if (attempt.reading.met()) co_return true;
  }
  co_return false;
}

Task<bool> Attain(Lab& lab, Route& route, Attempt& attempt, Aim aim, int patience) {
  Solver solver(lab, route);
  if (co_await solver.Solve(attempt, aim, kDepth, attempt.reading.distance() < 256 ? 0 : 4 * (patience - 4)))
    co_return true;
  // A large distance is a number that the solver could not move; a small one may be a flag or a count.
  const bool countable = lab.model.sites[aim.site].operands != Operands::kReal && attempt.reading.distance() < 256;
  co_return co_await FlipFeeders(lab, route, solver, attempt, aim, countable ? patience : patience / 4);
}

// Equal for two inputs that differ only in their numbers.
uint64_t Outline(const Sample& sample, uint64_t hash) {
  for (const uint32_t joint : sample.joints) {
    const Field& field = sample.fields[joint];
    hash = (hash ^ (uint64_t{field.count} << 32 | static_cast<uint32_t>(field.target))) * 0x9e3779b97f4a7c15 +
           (hash >> 29);
  }
  return hash;
}

// Of a few structures near the input's that have not been tried, takes the one that stays on the route the longest.
Task<bool> Reshape(Pursuit& pursuit) {
  constexpr int kCandidates = 64;
  Lab& lab = pursuit.lab;
  const Sample sample = lab.codec.Parse(pursuit.attempt.input);
  uint32_t least = UINT32_MAX;
  Bytes input;
  Sample changed;
  lab.outlines.insert(Outline(sample, pursuit.aim.site));
  const bool linked = std::ranges::any_of(
      sample.joints, [&](uint32_t joint) { return !lab.codec.shape(sample.fields[joint]).counted(); });
  for (int i = 0; i < kCandidates && linked; ++i) {
    input = sample.bytes;
    if (!lab.mutator.ChangeJoint(sample, sample, input)) continue;
    lab.codec.Parse(input, changed);
    if (lab.outlines.contains(Outline(changed, pursuit.aim.site))) continue;
    const Trace& trace = co_await lab.Run(input);
    const std::vector<Obstacle> obstacles = pursuit.route.Obstacles(trace);
    if (!pursuit.route.Read(trace, pursuit.aim).lost() || obstacles.empty() || obstacles[0].remaining >= least)
      continue;
    least = obstacles[0].remaining;
    pursuit.attempt.input = input;
  }
  lab.outlines.insert(Outline(lab.codec.Parse(pursuit.attempt.input), pursuit.aim.site));
  co_return least < UINT32_MAX;
}

// Solves one obstacle after another until the aim's site is reached again.
Task<bool> Regain(Pursuit& pursuit, int patience) {
  Lab& lab = pursuit.lab;
  Attempt& attempt = pursuit.attempt;
  co_await lab.Run(attempt.input);
  for (int solved = 0; solved < 48; ++solved) {
    attempt.reading = pursuit.route.Read(*lab.trace, pursuit.aim);
    if (!attempt.reading.lost()) co_return true;
    const std::vector<Obstacle> obstacles = pursuit.route.Obstacles(*lab.trace);
    if (obstacles.empty()) break;
    attempt.reading = obstacles[0].reading;
    if (co_await Attain(lab, pursuit.route, attempt, obstacles[0].aim, patience)) continue;
    if (!co_await Climb(lab, pursuit.route, attempt, obstacles[0].aim, 300)) break;
  }
  co_return false;
}

}  // namespace

Task<bool> Avm(Lab& lab, Turn turn) {
  Pursuit pursuit(lab, turn);
  const int patience = 4 + static_cast<int>(turn.earlier);
  if (!co_await pursuit.Begin()) co_return false;
  if (pursuit.WantsRestart()) {
    lab.mutator.Generate(pursuit.attempt.input);
    if (!co_await Regain(pursuit, patience)) co_return false;
  } else if (turn.earlier >= 2 && !turn.advancing && lab.random.OneIn(2)) {
    // No change to a number may do, and every change of structure breaks what was solved on the way.
    for (const Attempt start = pursuit.attempt; co_await Reshape(pursuit);) {
      if (!co_await Regain(pursuit, std::min(patience, 6))) pursuit.attempt = start;
      if (pursuit.attempt.reading.met() || pursuit.attempt.reading.Beats(start.reading) || lab.random.OneIn(8)) break;
    }
  }
  co_return pursuit.attempt.reading.met() ||
      co_await Attain(lab, pursuit.route, pursuit.attempt, pursuit.aim, patience);
}

}  // namespace harnessgen
