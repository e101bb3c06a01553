#include "harnessgen/ct/leaks.h"

#include "harnessgen/campaign/corpus.h"
#include "harnessgen/campaign/executor.h"
#include "harnessgen/runtime/ct/reveal.h"
#include "harnessgen/runtime/ct/twin.h"

namespace harnessgen::ct {
namespace {

// Calls that were kept in step say nothing of how often an instruction runs when they are left alone.
constexpr uint32_t kVisitsIfForced = 2000;

std::vector<Suspect> SuspectsOf(const ProbedProgram& program, const Note& note) {
  const auto [block, word, model] = note.point;
  const uint32_t from = note.context.visits - std::min(note.context.visits, kVisitsIfForced);
  const uint32_t to = note.context.visits + (note.forced ? kVisitsIfForced : 1);
  if (model >= 0) {
    const Channel channel = word <= Revealed::kPointers                         ? Channel::kAddress
                            : kLibraryModels[model].scan == Scan::kWideOperands ? Channel::kVariableTime
                                                                                : Channel::kBranch;
    return {{program.ExitOf(block), channel, model, from, to}};
  }
  std::vector<Suspect> suspects;
  for (const Reader& reader : program.BlockOf(block).words.at(word)) {
    suspects.push_back({{&program.ModuleOf(block), reader.statement}, reader.channel, -1, from, to});
  }
  return suspects;
}

// The minimised pairs, then the search's own for whatever the harness did not live to minimise.
std::vector<NotedPair> Witnesses(const Trial& trial) {
  campaign::Launch launch = trial.launch();
  launch.environment[kExamineVariable] = "1";
  campaign::Executor(launch).Run({}, Search::kLongestSteps);
  std::vector<NotedPair> notes;
  const auto take = [&](Note::Kind kind) {
    std::ranges::copy_if(trial.ledger().Notes(), std::back_inserter(notes),
                         [&](const NotedPair& one) { return one.note.kind == kind; });
  };
  take(Note::Kind::kLeak);
  if (!trial.ledger().counts().examined) take(Note::Kind::kSuspect);
  return notes;
}

void ConfirmPair(Subject& subject, const Spec& spec, const Trial& trial, const std::vector<Leak*>& leaks) {
  Invocation program{{subject.untouched().executable()}, trial.folder(), {{kTargetVariable, spec.id}}};
  if (!trial.launch().confined) program.environment["HARNESSGEN_CONFINE"] = "0";
  std::array<std::string, 2> marks;
  for (const int side : {0, 1}) {
    const Bytes input = Codec(spec.model).Parse(leaks.front()->witness.pair[side]).bytes;
    if (MarksOf(spec.model)) marks[side] = campaign::AsText(ByteView(input).last(kMarkBytes));
    WriteFile(program.arguments.emplace_back(trial.folder() / fmt::format("input{}", side)), campaign::AsText(input));
  }
  std::vector<Suspect> suspects;
  suspects.reserve(leaks.size());
  for (const Leak* leak : leaks) suspects.push_back(leak->suspect);
  const std::vector<Evidence> evidence = Confirm(subject.untouched(), subject.probed(), program, marks, suspects);
  for (size_t index = 0; index < leaks.size(); ++index) leaks[index]->evidence = evidence[index];
}

}  // namespace

Trial::Trial(const fs::path& harness, const Spec& spec, const Options& options)
    : ledger_(folder() / "ledger"),
      launch_{harness, spec.id, !options.unconfined, {{kLedgerVariable, folder() / "ledger"}}} {}

std::vector<Leak> ExamineSuspects(Subject& subject, const Spec& spec, const Trial& trial) {
  std::vector<Leak> leaks;
  if (trial.ledger().counts().suspects == 0) return leaks;
  std::set<std::pair<Spot, Channel>> known;
  for (const NotedPair& witness : Witnesses(trial)) {
    for (const Suspect& suspect : SuspectsOf(subject.probed(), witness.note)) {
      if (known.emplace(suspect.spot, suspect.channel).second) leaks.push_back({suspect, {}, witness});
    }
  }
  std::map<InputPair, std::vector<Leak*>> by_pair;
  for (Leak& leak : leaks) by_pair[leak.witness.pair].push_back(&leak);
  for (const auto& [pair, sharing] : by_pair) ConfirmPair(subject, spec, trial, sharing);
  std::ranges::sort(leaks, {}, [](const Leak& leak) { return std::pair(leak.suspect.spot, leak.suspect.channel); });
  return leaks;
}

}  // namespace harnessgen::ct
