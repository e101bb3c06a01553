#include "harnessgen/fp/check.h"

#include "harnessgen/campaign/emit.h"
#include "harnessgen/campaign/oss_fuzz.h"
#include "harnessgen/fp/explain.h"
#include "harnessgen/fp/findings.h"
#include "harnessgen/fp/programs.h"
#include "harnessgen/fp/summary.h"
#include "harnessgen/fp/wording.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::fp {
namespace {

// A request's subjects, compiled.
struct Prepared {
  Prepared(const Request& request, bool prunes)
      : pairs(ChoosePairs(request)),
        workshop(request, pairs[0], prunes),
        subjects(ChooseSubjects(request, pairs, workshop.readings())),
        sites(subjects),
        linking(workshop.CompilePairs(subjects, sites)) {}

  // Empty if there is nothing to search.
  fs::path Link(campaign::Engine engine) {
    return std::ranges::any_of(subjects, &Subject::searchable) ? workshop.Link(linking, engine) : fs::path();
  }

  const std::vector<Pair> pairs;
  Workshop workshop;
  std::vector<Subject> subjects;
  const Sites sites;
  const campaign::Linking linking;
  fs::path harness;  // For libFuzzer. It also runs single inputs.
};

// A source that was dropped may yet hold a variable or a virtual function that is needed, and the linker tells.
std::unique_ptr<Prepared> Prepare(const Request& request) {
  for (bool prunes = request.options.changed.empty();; prunes = false) {
    auto prepared = std::make_unique<Prepared>(request, prunes);
    try {
      prepared->harness = prepared->Link(campaign::Engine::kLibFuzzer);
      return prepared;
    } catch (const campaign::MissingSymbols&) {
      if (!prepared->workshop.readings().pruned()) throw;
    }
  }
}

Report ComparePrograms(const Request& request) {
  const campaign::Options& options = request.options;
  if (options.files.size() != 2 || !request.builds.empty() || !request.pairs.empty() || !options.functions.empty()) {
    throw Error("finished programs are compared two at a time, with --start and no -f, --build or --pair");
  }
  const campaign::Budget budget = campaign::ParseBudget(options.budget);
  const Programs programs{{options.files[0], options.files[1]},
                          request.start_values(),
                          budget.executions,
                          budget.time,
                          options.seed,
                          !options.unconfined};
  DeferInterrupts();
  return ComparePrograms(programs, options.output);
}

Report Check(const Request& request) {
  const campaign::Options& options = request.options;
  if (!options.files.empty() && std::ranges::all_of(options.files, IsProgram)) return ComparePrograms(request);
  const std::unique_ptr<Prepared> prepared = Prepare(request);
  const bool afl = options.engine() == campaign::Engine::kAfl;
  const fs::path searcher = afl ? prepared->Link(campaign::Engine::kAfl) : prepared->harness;
  DeferInterrupts();

  std::vector<Examined> results(prepared->subjects.size());
  std::vector<Flip*> flips;
  {
    ProgressLine progress;
    ParallelFor(results.size(), options.threads(), [&](size_t index) {
      const Subject& subject = *(results[index].subject = &prepared->subjects[index]);
      if (!subject.searchable() || Interrupted()) return;
      campaign::Options own = options;
      if (own.budget.empty() && prepared->sites.ConditionsOf(subject).empty()) own.budget = "2000x";
      results[index].outcome = campaign::RunSearch(
          prepared->workshop.LaunchOf(searcher, subject.spec.id), subject.spec, own,
          {.progress = &progress, .cores = static_cast<unsigned>(options.threads() / results.size())});
      Examine(prepared->workshop, prepared->harness, prepared->sites, results[index]);
    });
    flips = DistinctFlips(results);
    Explain(prepared->workshop, prepared->harness, flips);
  }
  return {.check = "fp",
          .targets = Summarize(results, prepared->sites),
          .findings = SaveFindings(flips, prepared->sites, prepared->workshop)};
}

int Emit(const Request& request) {
  const FolderLock lock(request.options.output);
  const std::unique_ptr<Prepared> owner = Prepare(request);
  Prepared& prepared = *owner;
  std::vector<Spec> specs;
  for (const Subject& subject : prepared.subjects) {
    if (!subject.searchable()) {
      const std::string why =
          subject.identical ? "the two builds have identical machine code" : subject.spec.problem + subject.obstacle;
      fmt::print(stderr, "harnessgen: skipped {} {}: {}\n", subject.spec.name, subject.pair->name, why);
      continue;
    }
    specs.push_back(subject.spec);
  }
  if (specs.empty()) throw Error("there is no harness to emit");
  const fs::path output = request.options.output;
  if (request.options.oss_fuzz) {
    Build plain = prepared.pairs[0].builds[0];
    plain.precision.reset();
    return campaign::EmitOssFuzz(
        {"fp", prepared.workshop.inputs(), prepared.workshop.readings().Of(plain).program, specs, prepared.linking},
        output);
  }
  for (const Spec& spec : specs) fmt::print("{}", campaign::Emit(prepared.linking, spec, output / spec.id));
  return 0;
}

int Replay(const SavedFinding& saved) {
  if (saved.recipe.contains("programs")) return ReplayPrograms(saved);
  const ScratchFolder output;
  Request request = RequestFromJson(saved.recipe.at("request"));
  request.options.functions = {saved.finding.target};
  request.options.output = output.path();
  if (const std::string pair = saved.recipe.at("pair"); !pair.empty()) request.pairs = {pair};
  const std::unique_ptr<Prepared> prepared = Prepare(request);
  // Of overloads it is the one that is still in its place; if none is, any of them may be.
  const auto in_place = [&](const Subject& subject) {
    return subject.spec.signature().place.text() == saved.recipe.value("place", "");
  };
  const bool moved = std::ranges::none_of(prepared->subjects, in_place);
  for (const Subject& subject : prepared->subjects) {
    if (!subject.searchable() || (!moved && !in_place(subject))) continue;
    Examined examined{.subject = &subject};
    if (Fingerprint(EncodingSignature(subject.spec.model)) == saved.recipe.value("encoding", "")) {
      const std::string input = ReadFile(saved.folder / "input");
      examined.outcome.failures = {{.input = {input.begin(), input.end()}}};
    } else {
      fmt::print("The inputs of {} have changed, so the saved one does not fit. Searching again.\n", subject.spec.name);
      examined.outcome = campaign::RunSearch(prepared->workshop.LaunchOf(prepared->harness, subject.spec.id),
                                             subject.spec, request.options);
    }
    Examine(prepared->workshop, prepared->harness, prepared->sites, examined, false);
    for (const Flip& flip : examined.flips) {
      fmt::print("{} still flips, and {}:\n", ShowInput(subject, flip.input), ShowConsequence(flip));
      for (const int build : {0, 1})
        fmt::print("  {}: {}\n", subject.sides[build].build.label(), ShowEffect(flip.seen[build], flip.difference));
      return 1;
    }
  }
  fmt::print("The builds now agree.\n");
  return 0;
}

}  // namespace

cli::Check MakeCheck() {
  const auto request = std::make_shared<Request>();
  cli::Check check{.run = MakeCommand("Find the inputs on which two builds take different branches", *request, true),
                   .emit = MakeCommand("A harness of two builds, in which a flip is a crash", *request, false),
                   .replay = Replay};
  check.examine = [request] { return Check(*request); };
  check.emit.run = [request] { return Emit(*request); };
  return check;
}

}  // namespace harnessgen::fp
