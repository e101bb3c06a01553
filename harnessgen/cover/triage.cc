#include "harnessgen/cover/triage.h"

#include "harnessgen/spec/values.h"
#include "mutators/doubt.h"
#include "mutators/edit.h"
#include "mutators/shrink.h"

namespace harnessgen::cover {
namespace {

// A slow input is shrunk until it is barely this slow. A loop that is merely long then ends at once when it is
// confirmed.
constexpr uint64_t kSlowSteps = 200'000;

Place LastPlace(const Program& program, const Spec& spec, const Trace& trace) {
  const auto hits = [&](const Event& event) {
    const Site& site = program.sites[event.site];
    return site.loop ? trace.hits[site.first_goal + event.outcome] : 0;
  };
  if (trace.events().empty()) return spec.signature().place;
  const Event& event =
      trace.ending == Ending::kSlow ? *std::ranges::max_element(trace.events(), {}, hits) : trace.events().back();
  return program.site_sources[event.site].place;
}

// The call, if one fails on a handle that is fresh from a constructor, with all else as simple as can be. Any user
// would meet that at once, so it shows a precondition: the wrong kind of object, or an empty one.
std::string PlainFailure(const Spec& spec, Codec& codec, campaign::Executor& executor) {
  Bytes bytes;
  AppendSimplest(spec.model, 0, bytes);
  Sample sample = codec.Parse(bytes);
  for (uint32_t index = 0; index < sample.fields.size(); ++index) {
    const Shape& shape = codec.shape(sample.fields[index]);
    const bool argument = sample.fields[index].parent == 0 || shape.form == Form::kHandle;
    if (!argument || !shape.nullable || shape.form == Form::kGlobal || sample.fresh(index)) continue;
    // With nothing after the tag, the object is the simplest.
    bytes = sample.bytes;
    bytes.resize(sample.fields[index].begin);
    bytes.push_back(kFreshTag);
    const Sample alone = codec.Parse(bytes);
    bytes = sample.bytes;
    Splice(
        bytes, sample.fields[index].begin, sample.fields[index].end,
        ByteView(alone.bytes).subspan(alone.fields[index].begin, alone.fields[index].end - alone.fields[index].begin));
    sample = codec.Parse(bytes);
  }
  for (const Field& field : sample.fields) {
    const Shape& makers = codec.shape(field);
    for (size_t maker = 0; makers.form == Form::kCall && makers.kind == Kind::kUnion && maker < makers.members.size();
         ++maker) {
      Bytes call(1, maker);
      AppendSimplest(spec.model, makers.members[maker].shape, call);
      bytes = sample.bytes;
      Splice(bytes, field.begin, field.end, call);
      if (executor.Run(bytes, harnessgen::Search::kUsualSteps).ending == Ending::kFault)
        return ShowCall(spec.name, spec.model, bytes);
    }
  }
  return "";
}

// Why the failure says nothing about the code; empty if it may.
std::string Excuse(const Spec& spec, Codec& codec, const campaign::Failure& failure, const std::string& plain_failure) {
  if (!plain_failure.empty()) return "it does not take every object, as " + plain_failure + " shows";
  if (failure.ending == Ending::kShort) return "it needs a longer buffer than the harness can make";
  if (failure.ending == Ending::kGuess) return "it goes outside a buffer whose length is a guess, or memory ran out";
  if (std::string doubt = Doubt(codec, codec.Parse(failure.input)); !doubt.empty()) return doubt;
  const bool internal = !spec.named && spec.has_callers && (spec.definition->is_static || spec.name.starts_with('_'));
  return internal ? "it is internal, so its callers may never pass such arguments" : "";
}

Suspect Minimize(const Program& program, const Spec& spec, const campaign::Failure& failure,
                 campaign::Executor& executor) {
  constexpr uint64_t kMostTries = 600, kFewestTries = 40, kMostSteps = 40'000'000;
  Codec codec(spec.model);
  const bool slow = failure.ending == Ending::kSlow;
  const uint64_t limit = slow ? kSlowSteps : harnessgen::Search::kLongSteps;
  const Trace& first = executor.Run(failure.input, limit);
  // The cause is taken anew, since for a hang it depends on where the limit fell.
  const uint64_t cause = first.cause, cost = first.out_of_time || cause == 0 ? kMostSteps : first.steps + 1;
  const auto keeps = [&](ByteView input) {
    if (!Doubt(codec, codec.Parse(input)).empty()) return false;
    const Trace& trace = executor.Run(input, limit);
    return trace.ending == failure.ending && (slow || trace.cause == cause);
  };
  const size_t tries = Interrupted() ? 0 : std::clamp(kMostSteps / cost, kFewestTries, kMostTries);
  Suspect suspect{
      failure.ending, failure.cause, {Shrink(codec, failure.input, keeps, {.tries = tries, .bisect = true})}};
  // A stack that only just overflows here may not in a build without probes.
  if (!slow && suspect.inputs[0] != failure.input) suspect.inputs.push_back(failure.input);
  suspect.last = LastPlace(program, spec, executor.Run(suspect.inputs[0], limit));
  return suspect;
}

}  // namespace

Failures Triage(const Program& program, const Spec& spec, const campaign::Outcome& outcome,
                campaign::Executor& executor) {
  constexpr size_t kMostNotes = 3, kMostOfAHang = 2, kMostHangs = 6;
  Codec codec(spec.model);
  std::vector<campaign::Failure> failures = outcome.failures;
  std::ranges::sort(failures, {}, [](const campaign::Failure& x) { return std::pair(x.input.size(), x.executions); });
  const std::string plain_failure = failures.empty() ? "" : PlainFailure(spec, codec, executor);
  Failures result;
  std::multiset<uint64_t> causes;
  size_t hangs = 0;
  for (const campaign::Failure& failure : failures) {
    const bool slow = failure.ending == Ending::kSlow;
    if (causes.count(failure.cause) >= (slow ? kMostOfAHang : 1) ||
        !Excuse(spec, codec, failure, plain_failure).empty() || (slow && ++hangs > kMostHangs))
      continue;
    causes.insert(failure.cause);
    result.suspects.push_back(Minimize(program, spec, failure, executor));
  }
  std::set<std::string> excuses;
  for (const campaign::Failure& failure : failures) {
    const std::string excuse = Excuse(spec, codec, failure, plain_failure);
    if (failure.ending == Ending::kSlow || causes.contains(failure.cause) || excuses.size() == kMostNotes ||
        !excuses.insert(excuse).second)
      continue;
    causes.insert(failure.cause);
    result.notes.push_back(
        fmt::format("a crash after {} is no finding, since {}. A spec can say what is valid. The call: {}",
                    LastPlace(program, spec, executor.Run(failure.input)).text(), excuse,
                    ShowCall(spec.name, spec.model, failure.input)));
  }
  return result;
}

}  // namespace harnessgen::cover
