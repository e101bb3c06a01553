#include "harnessgen/ct/verdict.h"

#include <fmt/ranges.h>

#include "harnessgen/ct/findings.h"
#include "harnessgen/ct/sites.h"
#include "harnessgen/report/terminal.h"
#include "harnessgen/spec/values.h"

namespace harnessgen::ct {
namespace {

// "FILE:LINE: ", or nothing for glue.
std::string At(Subject& subject, Spot spot, const Context& context = {}) {
  const std::vector<Frame> frames = BlameFrames(subject, spot, context);
  return frames.empty() ? "" : frames[0].place() + ": ";
}

std::string Unobserved(Subject& subject, const Trial& trial, const Note& note) {
  const Spot exit = subject.probed().ExitOf(note.point.block);
  std::string name = exit.instruction().target;
  if (name.empty()) name = note.name.data();
  if (name.empty()) name = FunctionAt(trial.launch().binary, note.address);
  const Module* module = subject.probed().Definer(name);
  const std::string why = module && !module->refusal.empty()
                              ? module->refusal
                              : "pass its source, or an object or archive from `harnessgen cc`";
  return fmt::format("{}{} ran unobserved while secrets were live: {}", At(subject, exit, note.context),
                     name.empty() ? "code with no name" : Demangled(name), why);
}

std::string Unknown(Subject& subject, const Note& note) {
  const Spot spot{&subject.probed().ModuleOf(note.point.block), *subject.probed().BlockOf(note.point.block).unknown};
  const std::optional<Located> located = subject.untouched().Locate(spot);
  return fmt::format("{}{} ran while secrets were live, and what its time depends on is not known", At(subject, spot),
                     located ? '`' + located->disassembly + '`' : "an instruction that LLVM cannot decode");
}

Spot SpotOf(const ProbedProgram& program, const Point& point) {
  const std::vector<Reader>& readers = program.BlockOf(point.block).words.at(point.model < 0 ? point.word : 0);
  return readers.empty() ? program.ExitOf(point.block) : Spot{&program.ModuleOf(point.block), readers[0].statement};
}

std::string Nondeterministic(const std::string& at) {
  return at + "two identical calls differ here, so the target is nondeterministic";
}

// Whether the block ends the program on purpose, as a failed assertion does.
bool GivesUp(const ProbedProgram& program, uint32_t block) {
  static const std::set<std::string> kAborting = {"abort", "__assert_fail", "__assert_perror_fail", "_ZSt9terminatev"};
  const Instruction& exit = program.ExitOf(block).instruction();
  return kAborting.contains(exit.target) ||
         (exit.flow == Flow::kStop && program.BlockOf(block).first == program.BlockOf(block).last);
}

}  // namespace

std::vector<std::string> BlindSpots(Subject& subject, const Trial& trial, const std::vector<Leak>& leaks) {
  std::vector<std::string> reasons;
  const auto add = [&](const std::string& reason) {
    if (!std::ranges::count(reasons, reason)) reasons.push_back(reason);
  };
  for (const auto& [note, pair] : trial.ledger().Notes()) {
    if (note.kind == Note::Kind::kUnobserved) add(Unobserved(subject, trial, note));
    if (note.kind == Note::Kind::kUnknown) add(Unknown(subject, note));
    if (note.kind == Note::Kind::kFormat) {
      add(At(subject, subject.probed().ExitOf(note.point.block), note.context) +
          "this format ran unobserved while secrets were live: only a few integers and whole strings are modelled");
    }
    if (note.kind == Note::Kind::kUnstable)
      add(Nondeterministic(At(subject, SpotOf(subject.probed(), note.point), note.context)));
  }
  if (trial.ledger().counts().crashed > 0 && !subject.missing().empty())
    add("a call crashed, and " + subject.missing());
  // Once a jump is known to leak, calls are also kept in step to look behind it. What only that shows is no news.
  const bool leaking = std::ranges::any_of(leaks, &Leak::confirmed);
  for (const Leak& leak : leaks) {
    const Note& note = leak.witness.note;
    if (leak.confirmed()) continue;
    const std::string at = At(subject, leak.suspect.spot, note.context);
    if (note.forced && leak.evidence.verdict == Evidence::Verdict::kSame) {
      if (!leaking)
        add(at +
            "this seems to depend on a secret, but no two that agree on what is declassified were found to confirm it");
      continue;
    }
    add(leak.evidence.verdict == Evidence::Verdict::kUnstable
            ? Nondeterministic(at)
            : at + "the calls differ here with probes, but this could not be confirmed without them");
  }
  return reasons;
}

std::string WhyNoPairs(Subject& subject, const Trial& trial, uint64_t executions) {
  const Ledger::Counts& counts = trial.ledger().counts();
  if (counts.pairs > 0) return "";
  if (counts.completed) {
    const auto ran = [&](const Routine& routine) { return trial.ledger().reached(routine.first_block) != 0; };
    if (RoutinesFrom(subject.probed(), ran).empty()) return "the probes saw nothing of the call";
    return counts.varied ? "no two different secrets meet the assumptions for any public input that was tried"
                         : "no input is secret, so there is nothing that could leak";
  }
  if (counts.crashed > 0 || counts.too_long > 0) return "no call ran to its end";
  // Assumptions are tested in order, so the last one that was reached is the one that never held.
  std::optional<uint32_t> last;
  for (const auto& [note, pair] : trial.ledger().Notes()) {
    if (note.kind == Note::Kind::kRejected) last = std::max(last.value_or(0), note.point.block);
  }
  if (!last) return "no call ran to its end";
  return fmt::format("{}this assumption held for none of {}", At(subject, subject.probed().ExitOf(*last)),
                     Counted(executions, "input"));
}

std::string WhyCutShort(Subject& subject, const Trial& trial) {
  const ProbedProgram& program = subject.probed();
  for (uint32_t block = 0; block < program.blocks(); ++block) {
    const uint8_t reached = trial.ledger().reached(block);
    if ((reached & (kInWholeCall | kInBrokenCall)) != kInBrokenCall) continue;
    const bool decides = program.ExitOf(block).instruction().flow == Flow::kConditional;
    if (!decides && (!(reached & kBrokeHere) || GivesUp(program, block))) continue;
    return At(subject, program.ExitOf(block)) +
           "every call that came here crashed or was stopped, so what follows was not checked";
  }
  return "";
}

std::vector<std::string> Remarks(Subject& subject, const Spec& spec, const Trial& trial) {
  const Ledger::Counts& counts = trial.ledger().counts();
  std::vector<std::string> remarks;
  for (const auto& [note, pair] : trial.ledger().Notes()) {
    if (note.kind != Note::Kind::kCrash) continue;
    remarks.push_back(fmt::format("{}{} crashed, the first near here: {}",
                                  At(subject, subject.probed().ExitOf(note.point.block)),
                                  Counted(counts.crashed, "call"), ShowCall(spec.name, spec.model, pair[0])));
  }
  if (counts.too_long > 0) remarks.push_back(Counted(counts.too_long, "call") + " had to be stopped");
  const auto unvaried = subject.reading().unvaried.find(spec.id);
  if (unvaried != subject.reading().unvaried.end() && !unvaried->second.empty()) {
    remarks.push_back(fmt::format("globals that were not varied: {}; fill one that holds a secret in HG_SETUP",
                                  fmt::join(unvaried->second, ", ")));
  }
  return remarks;
}

Exploration Explored(Subject& subject, const Trial& trial) {
  const ProbedProgram& program = subject.probed();
  const auto ran = [&](const Routine& routine) { return trial.ledger().reached(routine.first_block) != 0; };
  Exploration exploration;
  for (const Routine& routine : RoutinesFrom(program, ran)) {
    if (FunctionName(routine.symbol).starts_with("hg_call_")) continue;
    for (uint32_t block = routine.first_block; block < routine.end_block; ++block) {
      const Spot exit = program.ExitOf(block);
      if (exit.instruction().flow != Flow::kConditional) continue;
      const uint8_t ways = trial.ledger().reached(block) & (kFellThrough | kJumped);
      const bool doubtful = trial.ledger().reached(block) & kTestsSecret;
      exploration.outcomes += 2;
      exploration.reached += std::popcount(ways);
      if (ways == (kFellThrough | kJumped)) continue;
      const std::optional<Located> located = subject.untouched().Locate(exit);
      const char* how = std::array{"never ran", "was never taken", "was always taken"}[ways];
      (doubtful ? exploration.doubtful : exploration.unreached)
          .push_back(fmt::format("{}the jump at {}+{:#x} {}{}", At(subject, exit), Demangled(exit.symbol()),
                                 located ? located->offset : 0, doubtful ? "tests a secret, but " : "", how));
    }
  }
  return exploration;
}

}  // namespace harnessgen::ct
