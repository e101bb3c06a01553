// fp's execution: one input in two builds. A flip that matters is a fault.
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "harnessgen/runtime/fp/oracle.h"
#include "harnessgen/runtime/guard.h"

namespace harnessgen::fp {
namespace {

using enum Encounter::Verdict;
using runtime::execution;

void AddEvent(Trace& trace, uint32_t site, bool outcome, double distance) {
  trace.Add(execution.sites[site].first_goal + outcome, {site, outcome, std::bit_cast<uint64_t>(distance), 0});
}

// Code that has no probes shows its decisions only in the result, so the search bisects on that.
bool Parity(const Result& result) {
  uint64_t sum = 0;
  for (const Value& value : result.values()) sum += value.exact;
  return ((sum ^ sum >> 63) & 1) != 0;
}

// Each condition is followed by a site for its flip. A harmless flip is as near to that goal as an input can come.
void Steer(const Oracle& oracle, uint32_t result_site, Trace& trace) {
  constexpr double kTie = 1e-300;
  const Encounter whole{.decisions = {{.site = result_site, .kind = Decision::Kind::kCall}}};
  for (const Encounter& encounter : oracle.encounters().empty() ? std::span(&whole, 1) : oracle.encounters()) {
    const Decision& decision = encounter.decisions[0];
    if (decision.kind == Decision::Kind::kCall) AddEvent(trace, decision.site, Parity(oracle.result(0)), 0);
    // A tie at zero is where every search starts, and says little.
    const bool idle = decision.left == 0 && decision.right == 0;
    const double distance = encounter.verdict != kAgrees ? 0 : idle ? 1 : Closeness(decision) + kTie;
    // A flip after an overflow is reported, but the search goes on for one without.
    AddEvent(trace, decision.site + 1, encounter.verdict == kMatters && !oracle.overflowed(),
             distance + oracle.overflowed());
  }
}

// The search learns nothing from an input that faults, so each flip is one only the first few times.
std::optional<uint64_t> NewCause(const Oracle& oracle) {
  constexpr int kMostReports = 3;
  static auto& reports = *new std::map<uint64_t, int>;
  std::optional<uint64_t> rarest;
  for (const Encounter& encounter : oracle.encounters()) {
    if (encounter.verdict != kMatters) continue;
    const uint64_t cause =
        CauseOf(hg_fp_conditions[encounter.decisions[0].site], oracle.difference().consequence, oracle.overflowed());
    if (reports[cause] < (rarest ? reports[*rarest] : kMostReports)) rarest = cause;
  }
  if (rarest) ++reports[*rarest];
  return rarest;
}

void Publish(Oracle& oracle, Observation& observation) {
  for (const int build : {0, 1}) observation.results[build].Assign(oracle.result(build));
  observation.difference = oracle.difference();
  observation.overflowed = oracle.overflowed();
  observation.count = std::min<size_t>(oracle.encounters().size(), Observation::kMaxEncounters);
  std::ranges::copy(oracle.encounters().first(observation.count), observation.slots);
}

// Crash reporters group crashes by this line.
void CrashOnFlip(const Oracle& oracle) {
  for (const Encounter& encounter : oracle.encounters()) {
    if (encounter.verdict != kMatters) continue;
    const Decision(&decisions)[2] = encounter.decisions;
    std::fprintf(stderr, "ASSERTION FAILED: the builds decide %s differently\n", hg_fp_places[decisions[0].site]);
    for (const int build : {0, 1}) {
      std::fprintf(stderr, "  build %d: operands %.21Lg and %.21Lg, outcome %ld\n", build + 1, decisions[build].left,
                   decisions[build].right, decisions[build].outcome);
    }
    std::abort();
  }
}

// Making it takes longer than an execution may, and must not be cut short.
Oracle& MakeOracle(runtime::Harness& harness, const hg_fp_pair& pair) {
  Oracle* oracle = nullptr;
  execution.steps_left = INT64_MAX;
  auto make = [&] { oracle = new Oracle(harness, pair); };
  Attempt(INT64_MAX / 2, make);
  return *oracle;
}

}  // namespace
}  // namespace harnessgen::fp

void harnessgen::runtime::RunCheck(Harness& harness, ByteView input) {
  using namespace fp;
  static const auto& pair = reinterpret_cast<const hg_fp_pair&>(harness.target());
  static const char* const alone = getenv(kAloneVariable);
  Trace& trace = *execution.trace;
  const bool exposed = !Armed();
  const int64_t step_limit = exposed ? Search::kLongSteps : execution.steps_left;
  static Oracle& oracle = MakeOracle(harness, pair);
  Observation* observation = harness.aftermath() ? &Observation::In(*harness.aftermath()) : nullptr;
  if (alone && observation) {
    constexpr int64_t kNanosecondsPerStep = 100;
    oracle.Observe(*alone - '0', input, step_limit * kNanosecondsPerStep, *observation);
    execution.steps_left = step_limit;
    return;
  }

  const Ending ending = oracle.Judge(input, step_limit, observation != nullptr, trace);
  execution.steps_left = step_limit - std::min(oracle.steps(), step_limit);
  if (observation) Publish(oracle, *observation);
  if (ending != Ending::kReturned)
    Escape(ending, trace.size > 0 ? trace.log[trace.size - 1].site * 2 + (1ULL << 60) : 0);
  if (exposed) CrashOnFlip(oracle);
  Steer(oracle, pair.result_site, trace);
  if (const std::optional<uint64_t> cause = observation ? std::nullopt : NewCause(oracle))
    Escape(Ending::kFault, *cause);
}
