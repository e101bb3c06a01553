#include "harnessgen/ct/replay.h"

#include <fmt/ranges.h>

#include <fstream>

#include "harnessgen/campaign/corpus.h"
#include "harnessgen/ct/verdict.h"
#include "harnessgen/report/identity.h"
#include "harnessgen/report/terminal.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::ct {
namespace {

constexpr std::array kInputNames = {"call1", "call2"};

// A file's lines without their white space, from index 1. Their text finds a line again after others have moved it.
std::vector<std::string> LinesOf(const fs::path& file) {
  std::vector<std::string> lines = {""};
  std::ifstream in(file);
  for (std::string line; std::getline(in, line); lines.push_back(line)) {
    std::erase_if(line, [](unsigned char c) { return std::isspace(c); });
  }
  return lines;
}

std::string LineOf(const Finding& finding) {
  const std::vector<std::string> lines = LinesOf(finding.file);
  return Fingerprint(finding.line < lines.size() ? lines[finding.line] : "");
}

// Once the line has been edited, any leak of its kind in its function may be the same fault.
bool IsTheSame(const SavedFinding& saved, const Witnessed& now) {
  const std::string line = saved.recipe.at("line");
  if (now.finding.rule != saved.finding.rule) return false;
  if (LineOf(now.finding) == line) return true;
  return saved.recipe.at("in") == now.function && !std::ranges::count(LinesOf(saved.finding.file), line, Fingerprint);
}

}  // namespace

void SaveForReplay(Witnessed& found, const Spec& spec, const Build& build, const Options& options) {
  const Json recipe = {{"files", options.files},
                       {"flags", options.flags},
                       {"database", options.database},
                       {"unconfined", options.unconfined},
                       {"build", build.name()},
                       {"leakage", options.leakage_name},
                       {"id", spec.id},
                       {"encoding", Fingerprint(EncodingSignature(spec.model))},
                       {"in", found.function},
                       {"line", LineOf(found.finding)}};
  const std::string cause = fmt::format("{}:{} {}", found.finding.file, found.finding.line, build.name());
  // Compilers differ on the column.
  Identify(found.finding, spec.name + '\n' + Anchor(found.finding.file, found.finding.line, 0));
  for (const Bytes& input : found.pair) campaign::Corpus(options.output, spec).AddFinding(input);
  const fs::path folder = SaveFinding(found.finding, cause, recipe, options.output) / "inputs";
  for (const int side : {0, 1}) WriteFile(folder / kInputNames[side], campaign::AsText(found.pair[side]));
  campaign::DescribeFolder(folder, spec);
}

int Replay(const SavedFinding& saved) {
  Options options;
  saved.recipe.at("files").get_to(options.files);
  saved.recipe.at("flags").get_to(options.flags);
  saved.recipe.at("database").get_to(options.database);
  saved.recipe.at("unconfined").get_to(options.unconfined);
  saved.recipe.at("leakage").get_to(options.leakage_name);
  options.functions = {saved.finding.target};
  const Build build = ParseBuild(saved.recipe.at("build"));

  const ScratchFolder scratch;
  const Reading reading(options, build.other_flags());
  Subject subject(reading, build, options, scratch.path());
  const auto named = std::ranges::find(subject.specs(), saved.recipe.at("id").get<std::string>(), &Spec::id);
  const Spec& spec = named != subject.specs().end() ? *named : subject.specs().front();
  if (const std::string why = subject.WhyUnobservable(spec); !why.empty()) throw Error("{}", why);
  if (saved.recipe.at("encoding") != Fingerprint(EncodingSignature(spec.model))) {
    throw Error("the inputs of {} have changed shape, so the saved pair no longer fits; run the check again",
                spec.name);
  }
  campaign::LinkHarness(subject.Harness(false), campaign::Engine::kLibFuzzer, scratch.path() / "harness");
  const Trial trial(scratch.path() / "harness", spec, options);
  InputPair pair;
  for (const int side : {0, 1}) {
    const std::string input = ReadFile(saved.folder / "inputs" / kInputNames[side]);
    pair[side].assign(input.begin(), input.end());
  }
  trial.ledger().Add({.kind = Note::Kind::kSaved}, pair[0], pair[1]);
  ++trial.ledger().counts().suspects;

  const std::vector<Leak> leaks = ExamineSuspects(subject, spec, trial);
  for (const Witnessed& now : FindingsOf(subject, spec, leaks)) {
    if (!IsTheSame(saved, now)) continue;
    fmt::print("{}", Describe(now.finding));
    return 1;
  }
  if (const auto reasons = BlindSpots(subject, trial, leaks); !reasons.empty())
    throw Error("{}", fmt::join(reasons, "\n"));
  if (trial.ledger().counts().pairs == 0)
    throw Error("the saved pair no longer runs: it crashes, or breaks an assumption");
  fmt::print("{} ({}): the saved pair no longer shows this leak\n", spec.name, build.name());
  return 0;
}

}  // namespace harnessgen::ct
