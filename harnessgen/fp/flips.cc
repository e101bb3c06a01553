#include "harnessgen/fp/flips.h"

#include <re2/re2.h>

#include <sstream>

#include "harnessgen/fp/plot.h"
#include "harnessgen/fp/wording.h"
#include "harnessgen/spec/values.h"
#include "mutators/ulp_search.h"

namespace harnessgen::fp {
namespace {

using enum Encounter::Verdict;

void Note(Flip& flip, const Encounter& encounter, const Observation& observation) {
  flip.encounter = encounter;
  flip.difference = observation.difference;
  flip.overflowed = observation.overflowed;
}

bool Calls(const Flip& caller, const Flip& callee) {
  return std::ranges::contains(caller.subject->spec.reach, callee.subject->spec.signature().key, &Function::key);
}

auto Gravity(const Flip& flip) {
  const bool jump = flip.difference.consequence == Consequence::kJump;
  return std::tuple(!flip.overflowed, !flip.only_effort, flip.difference.consequence,
                    jump ? std::floor(std::log10(flip.difference.size)) : 0);
}

// An iterative method may take another step to the same answer. If more than its counters differ, that is the news.
void LookPastCounters(Flip& flip) {
  static const RE2 kCounter("(?i)iter(s|ations?)?$|evals?$|evaluations$|calls$");
  if (flip.difference.consequence != Consequence::kDiscrete ||
      !RE2::PartialMatch(NameOf(flip.seen[0], flip.difference.index), kCounter)) {
    return;
  }
  const auto rest = std::make_unique<Result>(*flip.seen[1].result);
  std::istringstream names(flip.seen[0].names);
  std::string name;
  for (size_t i = 0; i < rest->values().size() && std::getline(names, name); ++i) {
    if (rest->slots[i].epsilon == 0 && RE2::PartialMatch(name, kCounter))
      rest->slots[i] = flip.seen[0].result->slots[i];
  }
  const Difference difference = Compare(*flip.seen[0].result, *rest);
  flip.only_effort = difference.consequence == Consequence::kNone;
  if (!flip.only_effort) flip.difference = difference;
}

class Examiner {
 public:
  Examiner(const Workshop& workshop, const fs::path& binary, const Sites& sites, Examined& examined)
      : workshop_(workshop),
        binary_(binary),
        sites_(sites),
        examined_(examined),
        spec_(examined.subject->spec),
        codec_(spec_.model),
        executor_(workshop.LaunchOf(binary, spec_.id)),
        random_(workshop.request().options.seed) {}

  void Run(bool refines) {
    std::map<uint32_t, Flip> flips;
    for (const campaign::Failure& failure : examined_.outcome.failures) {
      if (failure.ending == Ending::kFault) Collect(failure, flips);
    }
    for (auto& [condition, flip] : flips) {
      if (refines) Refine(flip);
      if (Confirm(flip)) {
        if (refines) flip.plot = PlotAround(flip, sites_, [&](ByteView input) { return Observe(input, false); });
        examined_.flips.push_back(std::move(flip));
      } else if (condition != sites_.result_site()) {
        examined_.nearest.emplace(condition, flip.encounter);
      }
    }
    for (const auto& [goal, input] : examined_.outcome.closest) {
      const std::optional<uint32_t> site = sites_.Flipped(goal);
      if (!site || flips.contains(sites_.condition(*site)) || *site == sites_.result_site()) continue;
      const Observation* observation = Observe(input);
      const Encounter* encounter = Find(observation, sites_.condition(*site));
      if (encounter) examined_.nearest.emplace(sites_.condition(*site), *encounter);
    }
  }

  Ending Rerun(const Bytes& input) {
    const Observation* observation = Observe(input);
    if (!observation) return ending_;
    if (observation->difference.consequence != Consequence::kNone) {
      examined_.outcome.failures = {{.input = input}};
      Run(false);
      return Ending::kReturned;
    }
    for (const Encounter& encounter : observation->encounters())
      examined_.nearest.emplace(sites_.condition(encounter.decisions[0].site), encounter);
    return Ending::kReturned;
  }

 private:
  // Null if the builds could not be compared.
  const Observation* Observe(ByteView input, bool patient = true) {
    ending_ = executor_.Run(input, Search::kUsualSteps, true).ending;
    if (ending_ == Ending::kSlow && patient) ending_ = executor_.Run(input, Search::kLongSteps, true).ending;
    return ending_ == Ending::kReturned ? &Observation::In(executor_.aftermath()) : nullptr;
  }

  // A header's condition has a site in each file that includes it.
  const Encounter* Find(const Observation* observation, uint32_t condition) const {
    const Encounter* found = nullptr;
    for (const Encounter& encounter : observation ? observation->encounters() : std::span<const Encounter>()) {
      if (sites_.condition(encounter.decisions[0].site) == condition && (!found || encounter.verdict > found->verdict))
        found = &encounter;
    }
    return found;
  }

  void Collect(const campaign::Failure& failure, std::map<uint32_t, Flip>& flips) {
    const Observation* observation = Observe(failure.input);
    if (!observation || observation->difference.consequence == Consequence::kNone) {
      if (ConsequenceIn(failure.cause) == Consequence::kHang) return;  // It was only slow.
      return Doubt(failure.input, "differed once and not again; the function may depend on more than its input");
    }
    for (const Encounter& encounter : observation->encounters()) {
      if (encounter.verdict != kMatters) continue;
      const uint32_t condition = sites_.condition(encounter.decisions[0].site);
      Flip found{.subject = examined_.subject,
                 .condition = condition,
                 .input = failure.input,
                 .executions = failure.executions};
      Note(found, encounter, *observation);
      Flip& flip = flips.try_emplace(condition, found).first->second;
      if (Outranks(found, flip)) {
        Note(flip, encounter, *observation);
        flip.input = failure.input;
      }
      flip.others.push_back(failure.input);
    }
  }

  void Refine(Flip& flip) {
    const Difference least = flip.difference;
    const bool slow = !Observe(flip.input, false);
    bool keeps = true;
    const FlipTest test = [&](ByteView input) -> Tried {
      const Observation* observation = Interrupted() ? nullptr : Observe(input, slow && keeps);
      const Encounter* encounter = Find(observation, flip.condition);
      if (!encounter) return {};
      const Difference& difference = observation->difference;
      const bool as_serious = difference.consequence >= least.consequence &&
                              (difference.consequence != Consequence::kJump || difference.size >= least.size / 8);
      const bool flips =
          encounter->verdict == kMatters && observation->overflowed <= flip.overflowed && (as_serious || !keeps);
      if (flips && keeps) Note(flip, *encounter, *observation);
      return {flips, Sight(sites_.all()[encounter->decisions[0].site], ToEvent(encounter->decisions[0]))};
    };
    constexpr size_t kTries = 600, kSlowTries = 60;
    const size_t tries = slow || least.consequence == Consequence::kHang ? kSlowTries : kTries;
    flip.input = Roundest(codec_, flip.input, test, tries, random_);
    keeps = false;
    flip.width = MeasureWidth(codec_, flip.input, test, random_);
  }

  bool Confirm(Flip& flip) {
    for (const int build : {0, 1}) {
      if (!soloists_[build]) soloists_[build].emplace(workshop_, binary_, spec_.id, build);
      flip.seen[build] = soloists_[build]->Run(flip.input);
      const Result& result = *flip.seen[build].result;
      if (result.ending != Ending::kSlow && !Identical(result, *soloists_[build]->Run(flip.input).result)) {
        Doubt(flip.input, "gives another result each time, in the same build");
        return false;
      }
    }
    const Noise none(Result::kCapacity);
    const Difference alone = Compare(*flip.seen[0].result, *flip.seen[1].result, &none);
    const Consequence expected = std::exchange(flip.difference.consequence, alone.consequence);
    if (alone.consequence != expected) flip.difference = Compare(*flip.seen[0].result, *flip.seen[1].result);
    if (flip.difference.consequence == Consequence::kNone) {
      // What seemed a hang was only slow.
      if (expected != Consequence::kHang) Doubt(flip.input, "differs in one process, but not in separate ones");
      return false;
    }
    // A decision on reals is narrow. Something else is at work if the results differ all around.
    constexpr uint64_t kWide = 1 << 16;
    const bool has_reals = Neighbour(codec_, codec_.Parse(flip.input), kWide, random_) != flip.input;
    const auto apart = [](const Decision& x) { return x.kind != Decision::Kind::kClass && Closeness(x) > 0; };
    const bool guessed = flip.encounter.inferred && std::ranges::all_of(flip.encounter.decisions, apart);
    if ((flip.condition == sites_.result_site() || guessed) && (flip.width.ulps >= kWide || !has_reals)) {
      Doubt(flip.input,
            "gives different results with no decision on a real to explain it, as after undefined behaviour");
      return false;
    }
    LookPastCounters(flip);
    return true;
  }

  void Doubt(ByteView input, std::string_view what) {
    examined_.doubts.push_back(fmt::format("{} {}", ShowCall(spec_.name, spec_.model, input), what));
  }

  const Workshop& workshop_;
  const fs::path& binary_;
  const Sites& sites_;
  Examined& examined_;
  const Spec& spec_;
  Codec codec_;
  campaign::Executor executor_;
  std::array<std::optional<Soloist>, 2> soloists_;
  Random random_;
  Ending ending_ = Ending::kReturned;  // Of the last input that was observed.
};

}  // namespace

Seen Soloist::Run(ByteView input, bool patient) {
  constexpr uint64_t kStepsInASecond = 10'000'000;
  auto result = std::make_shared_for_overwrite<Result>();
  result->ending = executor_.Run(input, patient ? kStepsInASecond : kStepsInASecond / 10, true).ending;
  if (result->ending != Ending::kReturned) return {result};
  const Observation& observation = Observation::In(executor_.aftermath());
  result->Assign(observation.results[build_]);
  return {result, std::string(observation.names.text()), std::string(observation.printed[build_].text()),
          std::string(observation.thrown[build_].text())};
}

bool Outranks(const Flip& first, const Flip& second) {
  return std::pair(Gravity(first), first.width) > std::pair(Gravity(second), second.width);
}

bool AsGrave(const Flip& first, const Flip& second) { return Gravity(first) == Gravity(second); }

void Examine(const Workshop& workshop, const fs::path& binary, const Sites& sites, Examined& examined, bool refines) {
  Examiner(workshop, binary, sites, examined).Run(refines);
}

Ending Reexamine(const Workshop& workshop, const fs::path& binary, const Sites& sites, Examined& examined,
                 const Bytes& input) {
  return Examiner(workshop, binary, sites, examined).Rerun(input);
}

std::vector<Flip*> DistinctFlips(std::vector<Examined>& results) {
  std::vector<Flip*> flips, distinct;
  for (Examined& examined : results) {
    for (Flip& flip : examined.flips) flips.push_back(&flip);
  }
  // A callee reaches fewer functions than its caller, and so comes first.
  std::ranges::sort(flips, {},
                    [](const Flip* x) { return std::tuple(x->subject->spec.reach.size(), x->subject, x->condition); });
  const auto gravity = [](const Flip* flip) {
    return std::tuple(!flip->overflowed, !flip->only_effort, flip->difference.consequence);
  };
  for (Flip* flip : flips) {
    const auto callee = std::ranges::find_if(distinct, [&](const Flip* other) {
      return other->condition == flip->condition && other->subject->pair == flip->subject->pair &&
             gravity(other) >= gravity(flip) && Calls(*flip, *other);
    });
    if (callee == distinct.end()) {
      distinct.push_back(flip);
    } else {
      (*callee)->callers.push_back(flip->subject->spec.name);
    }
  }
  return distinct;
}

}  // namespace harnessgen::fp
