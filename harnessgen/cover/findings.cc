#include "harnessgen/cover/findings.h"

#include "harnessgen/cover/crash.h"
#include "harnessgen/cover/preconditions.h"
#include "harnessgen/cover/test_file.h"
#include "harnessgen/report/identity.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::cover {
namespace {

struct Trial {
  size_t target = 0;
  const Suspect* suspect = nullptr;
  std::optional<Crash> crash;
  Bytes input;
  Place place;
  std::string problem;
};

std::string Reproducer(const Spec& spec, ByteView input) {
  const Construction construction = Construct(spec, input, {}, true);
  const std::string body = Body(construction, "(void)" + construction.call + ';', {});
  return FillTemplate("reproducer.c.in",
                      {{"function", spec.id}, {"prologue", Prologue({&spec}, body)}, {"body", body}});
}

std::string ReproducerName(const Spec& spec) { return spec.unit->source.is_cxx ? "reproducer.cpp" : "reproducer.c"; }

// The innermost line of the user's code, under the name that the user gave its file. A stack that overflowed does so
// anywhere, so there it is the line that is in the stack most often.
std::optional<Place> Blame(const Program& program, const Crash& crash) {
  std::map<fs::path, std::string> names;
  for (const Unit& unit : program.units) {
    for (const std::string& file : unit.headers + std::vector<std::string>{unit.source.file})
      names[fs::weakly_canonical(fs::absolute(file))] = file;
  }
  std::vector<Place> own;
  for (const Place& frame : crash.stack) {
    const auto name = frame.line > 0 ? names.find(fs::weakly_canonical(fs::absolute(frame.file))) : names.end();
    if (name != names.end()) own.push_back({name->second, frame.line, frame.column});
  }
  if (own.empty()) return {};
  const auto frequency = [&](const Place& place) {
    return std::pair(std::ranges::count(own, place.text(), &Place::text) / 8, -static_cast<int>(place.line));
  };
  return crash.what == "stack-overflow" ? *std::ranges::max_element(own, {}, frequency) : own.front();
}

void Try(const Subject& subject, PlainBuild& build, Trial& trial) {
  const Spec& spec = subject.specs[trial.target];
  const ScratchFolder scratch(build.folder());
  for (const Bytes& input : trial.suspect->inputs) {
    const fs::path file = scratch.path() / ReproducerName(spec), binary = scratch.path() / "program";
    WriteFile(file, Reproducer(spec, input));
    if (const Exit built = build.Link(spec, file, binary); !built.ok()) {
      trial.problem = fmt::format("it fails on {}, but the program that would confirm that does not build:\n{}",
                                  ShowCall(spec.name, spec.model, input), built.err);
      return;
    }
    trial.crash = Provoke(binary, !subject.options.unconfined);
    if (!trial.crash) continue;
    trial.input = input;
    trial.place =
        trial.crash->hang ? trial.suspect->last : Blame(subject.program, *trial.crash).value_or(trial.suspect->last);
    return;
  }
}

// One crash is often met from several targets. They form a queue, with those nearest to the crash first.
std::vector<std::vector<Trial>> Queues(const Subject& subject, const std::vector<Failures>& failures) {
  constexpr uint64_t kFirstAddress = 4096;  // Lower causes say nothing of the place.
  constexpr size_t kLongest = 12;
  std::vector<Trial> trials;
  for (size_t target = 0; target < failures.size(); ++target) {
    for (const Suspect& suspect : failures[target].suspects) trials.push_back({target, &suspect});
  }
  std::ranges::sort(trials, {}, [&](const Trial& x) {
    return std::tuple(subject.specs[x.target].reach.size(), x.target, x.suspect);
  });
  std::vector<std::vector<Trial>> queues;
  std::map<uint64_t, size_t> positions;
  for (const Trial& trial : trials) {
    const uint64_t cause = trial.suspect->cause;
    const size_t position =
        cause < kFirstAddress ? queues.size() : positions.try_emplace(cause, queues.size()).first->second;
    if (position == queues.size()) queues.emplace_back();
    if (queues[position].size() < kLongest) queues[position].push_back(trial);
  }
  return queues;
}

// Until one is a finding. The rest are dropped.
void TryInTurn(const Subject& subject, PlainBuild& build, std::vector<Trial>& queue) {
  for (size_t index = 0; index < queue.size(); ++index) {
    Trial& trial = queue[index];
    Try(subject, build, trial);
    if (!trial.crash) continue;
    std::string& excuse = trial.crash->excuse;
    if (excuse.empty())
      excuse = BrokenPrecondition(subject.program, subject.specs[trial.target], trial.input, *trial.crash, trial.place);
    if (excuse.empty()) queue.resize(index + 1);
  }
}

Finding Save(const Subject& subject, const PlainBuild& build, const Trial& trial, const Crash& crash) {
  const Spec& spec = subject.specs[trial.target];
  const std::string call = ShowCall(spec.name, spec.model, trial.input);
  Finding finding{.rule = crash.hang ? "cover/hang" : "cover/crash",
                  .target = spec.name,
                  .file = trial.place.file,
                  .line = trial.place.line,
                  .column = trial.place.column,
                  .message = (crash.hang ? "hang: " : "crash: ") + crash.what,
                  .details = {{"call", call}},
                  .extra = {{"rank", spec.reach.size()}}};
  // It is one fault, whichever target meets it.
  Identify(finding, Anchor(finding.file, finding.line, finding.column));
  const Json recipe = {{"folder", fs::current_path().string()},
                       {"confined", !subject.options.unconfined},
                       {"reproducer", ReproducerName(spec)},
                       {"commands", build.Recipe(spec, "@/" + ReproducerName(spec))}};
  const fs::path folder = SaveFinding(finding, trial.place.text(), recipe, subject.options.output);
  WriteFile(folder / ReproducerName(spec), Reproducer(spec, trial.input));
  campaign::SaveInput(trial.input, spec, folder, subject.options.output);
  return finding;
}

}  // namespace

std::vector<Finding> ConfirmAll(const Subject& subject, std::vector<Failures>& failures, PlainBuild& build) {
  std::vector<std::vector<Trial>> queues = Queues(subject, failures);
  ParallelFor(queues.size(), subject.options.threads(),
              [&](size_t index) { TryInTurn(subject, build, queues[index]); });
  std::vector<Trial> trials;
  for (std::vector<Trial>& queue : queues) std::ranges::move(queue, std::back_inserter(trials));
  std::vector<Finding> findings;
  std::set<std::string> places;
  for (const Trial& trial : trials) {
    const Spec& spec = subject.specs[trial.target];
    const auto note = [&](const std::string& text) {
      failures[trial.target].notes.push_back(
          fmt::format("{}. The call: {}", text, ShowCall(spec.name, spec.model, trial.suspect->inputs[0])));
    };
    if (!trial.problem.empty()) {
      failures[trial.target].problem = trial.problem;
    } else if (!trial.crash) {
      if (trial.suspect->ending == Ending::kFault)
        note("a crash after " + trial.suspect->last.text() + " is no finding, since it does not happen without probes");
    } else if (!trial.crash->excuse.empty()) {
      note("a crash at " + trial.place.text() + " is no finding, since " + trial.crash->excuse);
    } else {
      failures[trial.target].confirmed = true;
      if (places.insert(trial.place.text()).second) findings.push_back(Save(subject, build, trial, *trial.crash));
    }
  }
  std::ranges::sort(findings, {}, [](const Finding& x) { return std::tie(x.file, x.line); });
  return findings;
}

int Replay(const SavedFinding& saved) {
  const ScratchFolder scratch;
  const std::string reproducer = saved.recipe.at("reproducer");
  WriteFile(scratch.path() / reproducer, saved.Relocated(ReadFile(saved.folder / reproducer)));
  for (std::vector<std::string> command : saved.recipe.at("commands")) {
    for (std::string& word : command) {
      if (word.starts_with("@/")) word = scratch.path() / word.substr(2);
    }
    const Exit built = Run({.arguments = command, .folder = saved.recipe.at("folder").get<std::string>()});
    if (!built.ok()) throw Error("{} no longer builds:\n{}", (saved.folder / reproducer).string(), built.err);
  }
  const std::optional<Crash> crash = Provoke(scratch.path() / "program", saved.recipe.at("confined"));
  Finding finding = saved.finding;
  finding.replay.clear();
  if (crash) finding.message = (crash->hang ? "hang: " : "crash: ") + crash->what;
  fmt::print("{}", crash ? Describe(finding) : fmt::format("{} no longer fails on this input.\n", finding.target));
  return crash ? 1 : 0;
}

}  // namespace harnessgen::cover
