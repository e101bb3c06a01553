#include "harnessgen/fp/readings.h"

#include <re2/re2.h>

#include "harnessgen/fp/effects.h"
#include "harnessgen/frontend/frontend.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::fp {
namespace {

bool TestsMachine(const Program& program) {
  static const RE2 kMacros("__FAST_MATH__|__FINITE_MATH|__FMA|FP_FAST_FMA|__OPTIMIZE|__AVX|__SSE[34]|FLT_EVAL_METHOD");
  std::set<fs::path> files;
  for (const Unit& unit : program.units) {
    files.insert(unit.source.file);
    files.insert(unit.headers.begin(), unit.headers.end());
  }
  return std::ranges::any_of(files, [](const fs::path& file) { return RE2::PartialMatch(ReadFile(file), kMacros); });
}

// A rewritten source has no headers of its own and other names for its instances, so the original's targets are named.
// Each name is made a pattern, for which it is no error that an overload cannot be called.
Words NamesOf(const std::vector<Spec>& specs) {
  Words names;
  for (const Spec& spec : specs) {
    const size_t special = spec.name.find_first_of("<[*?");
    if (!spec.problem.empty()) continue;
    names.push_back(fmt::format("[{}]{}{}", spec.name[0], spec.name.substr(1, special - 1),
                                special == std::string::npos ? "" : "*"));
  }
  return names;
}

// An object that is made field by field can be read afterwards, so its library makes it only if it has to.
std::vector<Spec> LowerTargets(const Program& program, const Words& names, Policy policy) {
  std::vector<Spec> specs;
  try {
    specs = Lower(program, names, policy);
  } catch (const Error&) {
    policy.handles = true;
    specs = Lower(program, names, policy);
  }
  if (!policy.handles && !std::ranges::all_of(specs, &std::string::empty, &Spec::problem)) {
    policy.handles = true;
    std::vector<Spec> with_handles = Lower(program, names, policy);
    for (size_t i = 0; i < specs.size(); ++i) {
      if (!specs[i].problem.empty()) specs[i] = std::move(with_handles[i]);
    }
  }
  for (Spec& spec : specs) WidenResults(program, spec);
  return specs;
}

// A unit with no function of its own holds data, and one with a constructor runs without being called.
void MarkNeeded(const Reading& reading, std::vector<bool>& needed) {
  const Program& program = reading.program;
  std::vector<bool> has_functions(program.units.size());
  for (const Function& function : program.functions) {
    if (!function.in_header) has_functions[function.unit] = true;
  }
  for (size_t i = 0; i < program.units.size(); ++i) {
    const Unit& unit = program.units[i];
    const bool constructs = unit.probed.contains("constructor") ||
                            (unit.source.is_cxx && std::ranges::any_of(unit.globals, &Global::initialised));
    if (!has_functions[i] || constructs || unit.includes_annotations) needed[i] = true;
  }
  for (const Spec& spec : reading.specs) {
    if (spec.unit) needed[spec.unit - program.units.data()] = true;
    for (const Function* function : spec.reach) needed[function->unit] = true;
  }
}

}  // namespace

bool IsPreprocessorFlag(const std::string& flag) {
  static const RE2 kCodeOnly(
      "-O.*|-g.*|-W.*|-w|-m.*|-f.*(math|fp-|float-store|excess-precision|vectorize|signed-zeros|lto).*");
  return !RE2::FullMatch(flag, kCodeOnly);
}

Readings::Readings(const Request& request, const Pair& pair, bool prunes, fs::path folder)
    : request_(request),
      inputs_(frontend::WithoutUnusable(request.options.inputs(), request.options.threads())),
      folder_(std::move(folder)) {
  ReadSideBySide(pair.builds[0], pair.builds[1]);
  if (prunes) Prune();
  if (pruned_) ReadSideBySide(pair.builds[0], pair.builds[1]);
}

void Readings::Prune() {
  std::vector<bool> needed(inputs_.sources.size());
  for (const Reading& reading : readings_) MarkNeeded(reading, needed);
  // Reading the rest again has its price too.
  pruned_ = 4 * std::ranges::count(needed, false) > std::ssize(needed);
  if (!pruned_) return;
  readings_.clear();
  for (size_t i = needed.size(); i-- > 0;) {
    if (!needed[i]) inputs_.sources.erase(inputs_.sources.begin() + i);
  }
}

Words Readings::FlagsThatMatter(const Build& build) const {
  Words flags = build.flags;
  if (!tests_machine_) std::erase_if(flags, std::not_fn(IsPreprocessorFlag));
  return flags;
}

const Reading* Readings::Find(const Build& build) const {
  const auto found = std::ranges::find_if(readings_, [&](const Reading& reading) {
    return reading.precision == build.precision && FlagsThatMatter({.flags = reading.flags}) == FlagsThatMatter(build);
  });
  return found == readings_.end() ? nullptr : &*found;
}

Reading Readings::Read(const Build& build, const Reading* original, unsigned jobs) const {
  Reading reading{.flags = build.flags, .precision = build.precision};
  std::vector<Source> sources = inputs_.sources;
  for (Source& source : sources) reading.user_flags.push_back(std::exchange(source.flags, build.FlagsFor(source)));
  if (original) {
    std::set<std::string> defined;
    for (const Function& function : original->program.functions) defined.insert(function.key);
    std::vector<frontend::Rewritten> texts(sources.size());
    ParallelFor(sources.size(), jobs,
                [&](size_t i) { texts[i] = frontend::ChangePrecision(sources[i], *build.precision, defined); });
    for (size_t i = 0; i < sources.size(); ++i) {
      const std::string folder = fmt::format("rewritten{}-{}", readings_.size(), i);
      sources[i].file = folder_ / folder / sources[i].file.filename();
      sources[i].flags = WithoutForcedIncludes(sources[i].flags);
      WriteFile(sources[i].file, texts[i].text);
      std::ranges::move(texts[i].snags, std::back_inserter(reading.snags));
      std::ranges::move(texts[i].retyped, std::back_inserter(reading.retyped));
    }
  }
  reading.program = frontend::Analyze(sources, {.hazards = false, .decisions = true}, jobs);
  const Words names = original ? NamesOf(original->specs) : request_.options.functions;
  Policy policy{.nulls = false, .magnitudes = request_.ranges().magnitudes};
  reading.specs = LowerTargets(reading.program, names, policy);
  policy.float_values = true;
  reading.float_specs = LowerTargets(reading.program, names, policy);
  return reading;
}

void Readings::ReadSideBySide(const Build& first, const Build& second) {
  const unsigned jobs = request_.options.threads();
  if (second.precision || FlagsThatMatter(first) == FlagsThatMatter(second)) {
    Of(first);
    return;
  }
  std::array<Reading, 2> read;
  ParallelFor(2, jobs, [&](size_t i) { read[i] = Read(i == 0 ? first : second, nullptr, (jobs + 1) / 2); });
  tests_machine_ |= TestsMachine(read[0].program);
  for (Reading& reading : read) readings_.push_back(std::move(reading));
}

const Reading& Readings::Of(const Build& build) {
  if (const Reading* known = Find(build)) return *known;
  const Reading* original = build.precision ? &Of({build.compiler, build.flags}) : nullptr;
  readings_.push_back(Read(build, original, request_.options.threads()));
  if (readings_.size() == 1) tests_machine_ = TestsMachine(readings_.back().program);
  return readings_.back();
}

const Spec* Counterpart(const Spec& spec, const std::vector<Spec>& own, const std::vector<Spec>& others) {
  // The instances of a template are at one place, and differ in name from one precision to another.
  const auto beside = [&](const Spec& other) {
    return other.signature().place.text() == spec.signature().place.text();
  };
  const auto named = [&](const Spec& other) { return other.name == spec.name; };
  auto rank = std::count_if(own.data(), &spec, beside);
  for (const Spec& other : others) {
    if (beside(other) && named(other)) return &other;
  }
  for (const Spec& other : others) {
    if (beside(other) && rank-- == 0) return &other;
  }
  const auto found = std::ranges::find_if(others, named);
  return found == others.end() ? nullptr : &*found;
}

}  // namespace harnessgen::fp
