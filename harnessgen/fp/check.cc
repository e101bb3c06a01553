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

// The arguments of a program have no names but their positions.
std::vector<Limit> LimitsOfArguments(const Request& request) {
  Ranges ranges = request.ranges();
  std::vector<Limit> limits(request.start_values().size());
  const bool has_magnitudes = ranges.named.size() < request.range_texts.size();
  for (size_t i = 0; i < limits.size(); ++i) {
    if (const auto named = ranges.named.extract(std::to_string(i + 1))) {
      limits[i] = {named.mapped().low, named.mapped().high};
    } else if (has_magnitudes) {
      limits[i] = {-ranges.magnitudes.high, ranges.magnitudes.high, ranges.magnitudes.low};
    }
  }
  if (!ranges.named.empty())
    throw Error("--range: an argument of a program is named by its position, from 1, and not {}",
                ranges.named.begin()->first);
  return limits;
}

Report ComparePrograms(const Request& request) {
  const campaign::Options& options = request.options;
  if (options.files.size() != 2 || !request.builds.empty() || !request.pairs.empty() || !options.functions.empty() ||
      !options.flags.empty() || !options.database.empty() || options.engine() == campaign::Engine::kAfl) {
    throw Error(
        "finished programs are compared two at a time, with --start and no -f, -p, --build, --pair, --engine or flags");
  }
  const campaign::Budget budget = campaign::ParseBudget(options.budget);
  const Programs programs{{options.files[0], options.files[1]},
                          request.start_values(),
                          budget.executions,
                          budget.time,
                          options.seed,
                          !options.unconfined,
                          LimitsOfArguments(request)};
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

// Runs the saved input, or searches if that no longer fits. Returns why finding no flip would say nothing.
std::string Retry(const Prepared& prepared, const SavedFinding& saved, Examined& examined) {
  const Spec& spec = examined.subject->spec;
  const Workshop& workshop = prepared.workshop;
  if (Fingerprint(EncodingSignature(spec.model)) == saved.recipe.value("encoding", "")) {
    const std::string input = ReadFile(saved.folder / "input");
    const Ending ending = Reexamine(workshop, prepared.harness, prepared.sites, examined, {input.begin(), input.end()});
    if (ending == Ending::kReturned) return DoubtOf(examined);
    if (ending == Ending::kSlow) return "both hang on the saved input";
    if (ending != Ending::kRejected && ending != Ending::kShort) return "both crash on the saved input";
  }
  fmt::print("The inputs of {} have changed, so the saved one does not fit. Searching again.\n", spec.name);
  examined.outcome =
      campaign::RunSearch(workshop.LaunchOf(prepared.harness, spec.id), spec, workshop.request().options);
  Examine(workshop, prepared.harness, prepared.sites, examined, false);
  return ProblemOf(examined, prepared.sites);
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
  std::string problem;
  bool compared = false;
  for (const Subject& subject : prepared->subjects) {
    if (!moved && !in_place(subject)) continue;
    compared |= subject.identical;
    if (!subject.searchable()) {
      if (!subject.identical) problem = subject.spec.problem + subject.obstacle;
      continue;
    }
    Examined examined{.subject = &subject};
    if (std::string why = Retry(*prepared, saved, examined); !why.empty()) problem = std::move(why);
    compared = true;
    for (const Flip& flip : examined.flips) {
      fmt::print("{} still flips, and {}:\n", ShowInput(subject, flip.input), ShowConsequence(flip));
      for (const int build : {0, 1})
        fmt::print("  {}: {}\n", subject.sides[build].build.label(), ShowEffect(flip.seen[build], flip.difference));
      return 1;
    }
  }
  if (!compared || !problem.empty())
    throw Error("cannot compare the builds of {}: {}", saved.finding.target, problem.empty() ? "it is gone" : problem);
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
