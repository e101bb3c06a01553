#include "harnessgen/runtime/fp/oracle.h"

#include <cmath>
#include <cstdlib>
#include <numeric>

#include "harnessgen/runtime/fp/reported.h"

namespace harnessgen::fp {
namespace {

using enum Encounter::Verdict;

// A hang is slow to establish, so only the first few get the full wait.
constexpr int kPatientHangs = 2, kMostPlainHangs = 8;

bool Ended(const Result& result) { return result.ending == Ending::kReturned || result.ending == Ending::kExited; }

// It says something about the input, and nothing about the build.
bool Unusable(Ending ending) {
  return ending == Ending::kRejected || ending == Ending::kShort || ending == Ending::kGuess;
}

}  // namespace

Oracle::Oracle(runtime::Harness& harness, const hg_fp_pair& pair)
    : pair_(pair),
      builds_{Build(harness, pair, 0), Build(harness, pair, 1)},
      probed_{Probed(harness.model().sites.size()), Probed(harness.model().sites.size())},
      trial_(harness.model().sites.size()),
      scratch_(*static_cast<Trace*>(std::calloc(1, sizeof(Trace)))),
      positions_(harness.model().sites.size()) {}

Ending Oracle::Judge(ByteView input, int64_t step_limit, bool thorough, Trace& trace) {
  input_ = input;
  step_limit_ = step_limit;
  difference_ = {};
  encounters_.clear();
  if (const Ending ending = RunProbed(trace); ending != Ending::kReturned) return ending;
  if (const Ending ending = RunPlain(trace); ending != Ending::kReturned) return ending;
  ListEncounters();
  if (!Identical(plain_[0], plain_[1])) FindCulprits();
  // A flip that only the probes cause changes their builds' results, and not those of the plain builds.
  const auto& mismatch = probed_[1].decisions.mismatch();
  if (mismatch && difference_.consequence == Consequence::kNone &&
      Compare(probed_[0].result, probed_[1].result).consequence <= Compare(plain_[0], plain_[1]).consequence) {
    const bool unread = plain_[0].partial || plain_[1].partial || (thorough && ChangesUnreadMemory());
    EncounterAt(mismatch->leaders.site) = {{mismatch->leaders, mismatch->own}, unread ? kUnjudged : kHarmless};
  }
  return Ending::kReturned;
}

bool Oracle::ChangesUnreadMemory() {
  const auto hash = [&](bool follows) {
    return builds_[1].HashUnread(input_, step_limit_, {.leader = &probed_[0].decisions, .follows_all = follows},
                                 scratch_, trial_);
  };
  return hash(false) != hash(true);
}

void Oracle::Observe(int build, ByteView input, int64_t nanoseconds, Observation& observation) {
  std::string names;
  builds_[build].RunPlain(input, nanoseconds, scratch_, observation.results[build], &names);
  observation.printed[build].Set(builds_[build].printed());
  observation.thrown[build].Set(TheReported().exception);
  if (Ended(observation.results[build])) observation.names.Set(names);
}

Ending Oracle::Abandon(Ending ending, Trace& trace) const {
  trace.object = scratch_.object;
  trace.needed = scratch_.needed;
  return ending;
}

Ending Oracle::RunProbed(Trace& trace) {
  const Result &first = probed_[0].result, &second = probed_[1].result;
  for (int64_t limit = step_limit_;;) {
    builds_[0].RunProbed(input_, limit, {}, trace, probed_[0]);
    if (Unusable(first.ending)) return first.ending;
    builds_[1].RunProbed(input_, limit, {.leader = &probed_[0].decisions}, scratch_, probed_[1]);
    if (Unusable(second.ending)) return Abandon(second.ending, trace);
    // What goes wrong in both builds is not this check's to report.
    if (!Ended(first) && !Ended(second)) return first.ending == Ending::kSlow ? Ending::kSlow : Ending::kGuess;
    if (first.ending != Ending::kSlow && second.ending != Ending::kSlow) {
      step_limit_ = limit;
      return Ending::kReturned;
    }
    constexpr int64_t kSlowdown = 50;
    step_limit_ = std::max(step_limit_, kSlowdown * probed_[Ended(second)].steps);
    const int64_t enough = std::max<int64_t>(step_limit_, ++hangs_ <= kPatientHangs ? Search::kLongSteps : 0);
    if (enough <= limit) return Ending::kReturned;
    limit = enough;
  }
}

Ending Oracle::RunPlain(Trace& trace) {
  constexpr int64_t kLeastNanoseconds = 20'000'000, kNanosecondsPerStep = 100;
  for (const int build : {0, 1}) {
    if (probed_[build].result.ending == Ending::kSlow || plain_hangs_[build] >= kMostPlainHangs) {
      plain_[build].Assign(probed_[build].result);
      continue;
    }
    builds_[build].RunPlain(input_, kLeastNanoseconds + kNanosecondsPerStep * step_limit_, scratch_, plain_[build]);
    if (Unusable(plain_[build].ending)) return Abandon(plain_[build].ending, trace);
    plain_hangs_[build] += plain_[build].ending == Ending::kSlow;
  }
  return Ended(plain_[0]) || Ended(plain_[1]) ? Ending::kReturned : Ending::kGuess;
}

Encounter& Oracle::EncounterAt(uint32_t site) {
  uint32_t& position = positions_[site];
  if (position >= encounters_.size() || encounters_[position].decisions[0].site != site) {
    position = encounters_.size();
    encounters_.push_back({.decisions = {{.site = site}}});
  }
  return encounters_[position];
}

void Oracle::ListEncounters() {
  const auto offer = [&](const Decision& first, const Decision& second) {
    Decision(&best)[2] = EncounterAt(first.site).decisions;
    const auto rank = [](const Decision& one, const Decision& other) {
      return std::pair(other.kind == Decision::Kind::kMissing, Closeness(one));
    };
    if (best[0].kind != Decision::Kind::kMissing && rank(best[0], best[1]) <= rank(first, second)) return;
    best[0] = first;
    best[1] = second;
  };
  const Decisions& second = probed_[1].decisions;
  size_t paired = 0;
  for (uint32_t i = 0; i < second.all().size(); ++i) {
    const Decision* first = second.Counterpart(i);
    if (first) offer(*first, second.all()[i]);
    paired += first != nullptr;
  }
  if (paired == probed_[0].decisions.all().size()) return;
  for (const Decision& first : probed_[0].decisions.all()) offer(first, {});
}

void Oracle::FindCulprits() {
  const Difference gross = Compare(plain_[0], plain_[1]);
  if (probed_[1].decisions.mismatch()) {
    // What remains of the difference when either build decides everything as the other did is rounding.
    Noise noise;
    const bool real = gross.consequence <= Consequence::kJump;
    for (int follower = 0; follower < 2 && real; ++follower) {
      const Probed& leader = probed_[1 - follower];
      builds_[follower].RunProbed(input_, step_limit_, {.leader = &leader.decisions, .follows_all = true}, scratch_,
                                  trial_);
      MeasureNoise(leader.result, trial_.result, noise);
    }
    difference_ = real ? Compare(plain_[0], plain_[1], &noise) : gross;
    const int follower = Ended(plain_[0]) ? 1 : 0;
    if (difference_.consequence != Consequence::kNone && (BlameMismatches(follower, real ? &noise : nullptr) ||
                                                          BlameMismatches(1 - follower, real ? &noise : nullptr))) {
      return;
    }
  }
  difference_ = gross;
  if (gross.consequence == Consequence::kNone || BlameHiddenFlip(0) || BlameHiddenFlip(1)) return;
  BlameUnprobedCode();
}

bool Oracle::BlameMismatches(int follower, const Noise* noise) {
  constexpr size_t kMostFollowed = 16;
  const Consequence least = noise ? Consequence::kJump : Consequence::kDiscrete;
  const Probed& leader = probed_[1 - follower];
  std::vector<uint32_t> followed;
  std::optional<Decisions::Mismatch> suspect;
  bool found = false;
  while (followed.size() < kMostFollowed) {
    builds_[follower].RunProbed(input_, step_limit_, {.leader = &leader.decisions, .followed = followed}, scratch_,
                                trial_);
    const Consequence change = suspect ? Compare(previous_, trial_.result, noise).consequence : Consequence::kNone;
    if (suspect && change >= least) {
      const auto [first, second] =
          follower == 0 ? std::pair(suspect->own, suspect->leaders) : std::pair(suspect->leaders, suspect->own);
      // Each is blamed only for what it does itself, and not for a hang, say, that another has caused.
      const bool matters = change >= difference_.consequence;
      Encounter& encounter = EncounterAt(first.site);
      encounter = {{first, second}, std::max(encounter.verdict, matters ? kMatters : kEclipsed)};
      found |= matters;
    }
    const std::optional<Decisions::Mismatch>& next = trial_.decisions.mismatch();
    if (!next) break;
    // Forced past the guard of a square root, a build goes on with a NaN. What that decides is the guard's doing.
    const bool forced = suspect && std::isnan(next->own.left - next->own.right);
    if (!forced) suspect = next;
    followed.push_back(hg_fp_conditions[next->own.site]);
    previous_.Assign(trial_.result);
  }
  return found;
}

// Probes keep a compiler from folding or vectorising some conditions. If a build then gives another result than it does
// without them, the decision whose other outcome restores that result is the one that they changed.
bool Oracle::BlameHiddenFlip(int build) {
  constexpr size_t kMostTries = 16;
  const Consequence least = std::min(difference_.consequence, Consequence::kDiscrete);
  if (Compare(plain_[build], probed_[build].result).consequence < least) return false;
  const std::span<const Decision> decisions = probed_[build].decisions.all();
  std::vector<uint32_t> order(decisions.size());
  std::iota(order.begin(), order.end(), 0);
  const auto tried = order.begin() + std::min(kMostTries, order.size());
  std::ranges::partial_sort(order, tried, {}, [&](uint32_t i) { return std::pair(Closeness(decisions[i]), i); });
  for (const uint32_t index : std::span(order.begin(), tried)) {
    builds_[build].RunProbed(input_, step_limit_, {.leader = &probed_[1 - build].decisions, .inverted = index},
                             scratch_, trial_);
    const Decision* other = index < trial_.decisions.all().size() ? trial_.decisions.Counterpart(index) : nullptr;
    if (!other || Compare(plain_[build], trial_.result).consequence >= least) continue;
    Encounter encounter{.verdict = kMatters, .inferred = true};
    encounter.decisions[build] = decisions[index];
    encounter.decisions[build].outcome = Inverse(decisions[index]).outcome;
    encounter.decisions[1 - build] = *other;
    EncounterAt(encounter.decisions[0].site) = encounter;
    return true;
  }
  return false;
}

// Reals can differ widely with no decision at all, and so can the errno that libm sets for them. Other results cannot,
// unless behaviour is undefined.
void Oracle::BlameUnprobedCode() {
  const std::span<const Decision> decisions = probed_[0].decisions.all();
  const auto call = std::find_if(decisions.rbegin(), decisions.rend(),
                                 [](const Decision& decision) { return decision.kind == Decision::Kind::kCall; });
  if (difference_.consequence == Consequence::kJump || difference_.consequence == Consequence::kNotFinite ||
      overflowed() ||
      (difference_.consequence == Consequence::kDiscrete && difference_.index == plain_[0].errno_at &&
       plain_[0].ending == plain_[1].ending && plain_[0].threw == plain_[1].threw)) {
    difference_ = {};
    return;
  }
  const Decision unseen{.site = call == decisions.rend() ? pair_.result_site : call->site,
                        .kind = Decision::Kind::kCall};
  EncounterAt(unseen.site) = {{unseen, unseen}, kMatters};
}

}  // namespace harnessgen::fp
