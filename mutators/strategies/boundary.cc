// Looks for an input on which two builds decide a condition differently. Such inputs lie along the condition's
// boundary, so it walks there: to the boundary along one variable, a short way off along the others, and back.
#include "mutators/strategies/pursuit.h"
#include "mutators/ulp_search.h"

namespace harnessgen {
namespace {

class Walk {
 public:
  Walk(Lab& lab, Turn turn) : lab_(lab), turn_(turn), site_(lab.archive.goal(turn.goal).site - 1) {}

  // Finds an input that reaches the condition, with as few round numbers as it can: arithmetic on those is exact.
  Task<bool> Begin() {
    if (turn_.earlier % 4 != 3) {
      if (turn_.earlier % 2 == 0) {
        lab_.mutator.Generate(trial_);
      } else {
        trial_ = lab_.Start(KnownStart());
      }
      lab_.codec.Parse(trial_, sample_);
      trial_ = sample_.bytes;
      for (const uint32_t field : sample_.scalars) Redraw(field);
      if (co_await Try()) co_return true;
    }
    trial_ = lab_.codec.Parse(lab_.Start(KnownStart())).bytes;
    if (!co_await Try()) co_return false;
    // Guards pin some variables, and leave the others free.
    constexpr size_t kMostTries = 6;
    const size_t count = sample_.scalars.size(), tries = std::min(count, kMostTries);
    for (size_t group = 0; group < tries && turn_.earlier % 8 != 7; ++group) {
      for (size_t i = group; i < count; i += tries) Redraw(sample_.scalars[i]);
      if (co_await Try()) continue;
      for (size_t i = group; i < count; i += tries) Nudge(sample_.scalars[i], lab_.random.Between(6, 16));
      co_await Try();
    }
    co_return true;
  }

  Task<bool> Go() {
    constexpr int kMostCrossings = 5, kMostStalls = 4;
    std::vector<uint32_t> variables = sample_.scalars;
    lab_.random.Shuffle(variables);
    std::ranges::partition(variables, [&](uint32_t field) { return shape(field).kind == Kind::kReal; });
    if (const auto hint = std::ranges::find(variables, lab_.hints[site_].field);
        hint != variables.end() && variables.size() > 8) {
      std::swap(*hint, variables.front());
    }
    int crossings = 0, stalls = 0;
    for (size_t i = 0; !variables.empty() && crossings < kMostCrossings && stalls < kMostStalls;) {
      const uint32_t field = variables[i %= variables.size()];
      const double before = std::abs(sighting_.residual);
      UlpSearch search(shape(field), {lab_.codec.Value(sample_, field), sighting_}, lab_.random);
      while (const std::optional<Ordinal> value = search.Ask()) {
        SetScalar(lab_.codec, sample_.fields[field], *value, trial_);
        search.Tell(Read(co_await lab_.Run(trial_)));
      }
      SetScalar(lab_.codec, sample_.fields[field], search.best().at, sample_.bytes);
      trial_ = sample_.bytes;
      sighting_ = search.best().sighting;
      if (!search.relevant()) {
        variables.erase(variables.begin() + i);
        continue;
      }
      lab_.hints[site_].field = field;
      const bool arrived = search.crossed() || sighting_.residual == 0;
      if (!arrived) stalls += !(search.best().distance() < before / 2);
      // Another variable may take finer steps, and so come closer from here.
      if (!arrived || (++crossings % 2 == 0 && sighting_.residual != 0)) {
        ++i;
      } else {
        co_await Shake(lab_.random.Between(8, 16));
      }
    }
    // Operands that touch without crossing, as a cosine does 1, differ by their rounding errors alone.
    for (int i = 0; i < 4; ++i) co_await Shake(lab_.random.Between(18, 52));
    co_return true;
  }

 private:
  const Shape& shape(uint32_t field) const { return lab_.codec.shape(sample_.fields[field]); }

  const Entry& KnownStart() {
    const Goal& flip = lab_.archive.goal(turn_.goal);
    const Goal& outcome = lab_.archive.goal(lab_.model.sites[site_].first_goal + lab_.random.Below(2));
    if (!flip.other.input.empty() && lab_.random.OneIn(2)) return flip.other;
    return outcome.buckets && lab_.random.OneIn(2) ? lab_.archive.witness(outcome) : flip.closest;
  }

  // Values of like magnitude make boundaries easy to reach. Later turns also draw from the whole range.
  void Redraw(uint32_t field) {
    const Shape& scalar = shape(field);
    if (scalar.kind != Kind::kReal) return;
    Ordinal value = FromNumber(scalar, std::ldexp(1 + lab_.random.Fraction(), lab_.random.Between(-2, 1)));
    if (lab_.random.OneIn(turn_.earlier % 3 == 0 ? 8 : 2)) value = ~value;
    if (!Allows(scalar, value) || (turn_.earlier % 3 == 2 && lab_.random.OneIn(2))) {
      value = lab_.mutator.values().Uniform(scalar);
    }
    SetScalar(lab_.codec, sample_.fields[field], value, trial_);
  }

  // Changes a real after its first `kept` bits.
  void Nudge(uint32_t field, int64_t kept) {
    const Shape& scalar = shape(field);
    const Ordinal value = lab_.codec.Value(sample_, field);
    if (scalar.kind != Kind::kReal || ToNumber(scalar, value) == 0) return;
    const int64_t reach = int64_t{1} << std::max<int64_t>(1, (scalar.width == 4 ? 23 : 52) - kept);
    SetScalar(lab_.codec, sample_.fields[field], Clamp(scalar, value + lab_.random.Between(-reach, reach)), trial_);
  }

  // Nudges every variable. If that loses the condition, as when two have to be equal, it nudges fewer.
  Task<bool> Shake(int64_t kept) {
    for (const unsigned share : {1, 2, 3}) {
      for (const uint32_t field : sample_.scalars) {
        if (lab_.random.OneIn(share)) Nudge(field, kept);
      }
      if (trial_ != sample_.bytes && co_await Try()) co_return true;
    }
    co_return false;
  }

  // Goes on from the trial if it reaches the condition, and otherwise takes it back.
  Task<bool> Try() {
    const Trace& trace = co_await lab_.Run(trial_);
    if (occurrence_ < 0) ChooseOccurrence(trace);
    const std::optional<Sighting> sighting = Read(trace);
    if (sighting) {
      lab_.codec.Parse(trial_, sample_);
      sighting_ = *sighting;
    }
    trial_ = sample_.bytes;
    co_return sighting.has_value();
  }

  // Of a loop's evaluations, the closest one that is no tie, or now and then any.
  void ChooseOccurrence(const Trace& trace) {
    const bool any = turn_.earlier > 0 && lab_.random.OneIn(2);
    double least = INFINITY;
    int32_t seen = 0;
    for (const Event& event : trace.events()) {
      if (event.site != site_) continue;
      const double residual = Sight(lab_.model.sites[site_], event).residual;
      const double score = any ? lab_.random.Fraction() : residual == 0 ? kFar : Distance(residual);
      if (score < least) {
        least = score;
        occurrence_ = seen;
      }
      ++seen;
    }
  }

  std::optional<Sighting> Read(const Trace& trace) const {
    int32_t seen = 0;
    for (const Event& event : trace.events()) {
      if (event.site == site_ && seen++ == occurrence_) return Sight(lab_.model.sites[site_], event);
    }
    return std::nullopt;
  }

  Lab& lab_;
  Turn turn_;
  uint32_t site_;  // Of the condition.
  int32_t occurrence_ = -1;
  Sample sample_;      // Where the walk is,
  Sighting sighting_;  // and how the condition is decided there.
  Bytes trial_;
};

// Some flips lie on no boundary of the first build, such as x + 1 > x, where the operands merely come closer in ULPs.
Task<bool> Approach(Lab& lab, Turn turn) {
  constexpr int kPatience = 24;
  Pursuit pursuit(lab, turn);
  co_return co_await pursuit.Begin() && co_await Climb(lab, pursuit.route, pursuit.attempt, pursuit.aim, kPatience);
}

}  // namespace

bool SuitsBoundary(const Lab& lab, const Goal& goal) { return lab.model.sites[goal.site].purpose == Purpose::kFlip; }

Task<bool> Boundary(Lab& lab, Turn turn) {
  if (turn.earlier % 7 == 5) co_return co_await Approach(lab, turn);
  Walk walk(lab, turn);
  co_return co_await walk.Begin() && co_await walk.Go();
}

}  // namespace harnessgen
