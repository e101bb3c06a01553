#include "harnessgen/spec/targets.h"

#include <fnmatch.h>

#include <set>

#include "harnessgen/toolchain/error.h"

namespace harnessgen {
namespace {

// The function that an HG_SPEC or HG_SEEDS is about, or nothing.
std::string_view SubjectOf(const Function& function, std::string_view prefix) {
  const std::string_view name = Unqualified(function.name);
  return name.starts_with(prefix) ? name.substr(prefix.size()) : "";
}

bool Matches(const std::string& pattern, const std::string& name) {
  const std::string bare(Unqualified(name));
  return name == pattern || bare.substr(0, bare.find('<')) == pattern || name.substr(0, name.find('<')) == pattern ||
         fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::string Identifier(const std::string& name, std::set<std::string>& taken) {
  std::string id;
  for (const char c : name) {
    const bool plain = std::isalnum(static_cast<unsigned char>(c)) || c == '_' || (c & 0x80) != 0;
    if (plain || !id.ends_with('_')) id += plain ? c : '_';
  }
  std::string unique = id;
  for (int number = 2; !taken.insert(unique).second; ++number) unique = fmt::format("{}_{}", id, number);
  return unique;
}

// The name that a spec's subject has if it stands in the spec's own scope.
std::string Sibling(const Function& function, std::string_view subject) {
  return function.name.substr(0, function.name.size() - Unqualified(function.name).size()).append(subject);
}

// How many of a candidate's parameters a spec begins with, or -1 if they are others.
int SharedParameters(const Program& program, const Function* candidate, const Function& stated) {
  if (!candidate) return 0;
  const auto key_in = [&](const Function& function) {
    return [&types = program.units[function.unit].types](const Parameter& x) { return types[x.type].key; };
  };
  const auto rest =
      std::ranges::mismatch(candidate->parameters, stated.parameters, {}, key_in(*candidate), key_in(stated)).in1;
  return rest == candidate->parameters.end() ? static_cast<int>(candidate->parameters.size()) : -1;
}

// Every function that could be a target, with its annotations.
std::vector<Spec> Candidates(const Program& program) {
  std::vector<Spec> specs;
  std::multimap<std::string_view, size_t> by_name;
  std::set<std::string_view> keys;
  for (const Function& function : program.functions) {
    if (!SubjectOf(function, kSpecPrefix).empty() || !SubjectOf(function, kSeedsPrefix).empty() ||
        function.place.line == 0 || !keys.insert(function.key).second)
      continue;
    by_name.emplace(Unqualified(function.name), specs.size());
    specs.push_back({.name = function.name,
                     .definition = &function,
                     .unit = &program.units[function.unit],
                     .callee = function.expression,
                     .problem = function.obstacle,
                     .annotations = function.annotations});
  }
  for (const std::string_view prefix : {kSpecPrefix, kSeedsPrefix}) {
    for (const Function& function : program.functions) {
      const std::string_view subject = SubjectOf(function, prefix);
      const Unit& unit = program.units[function.unit];
      if (subject.empty() || (prefix == kSeedsPrefix && !by_name.contains(subject))) continue;
      const std::string sibling = Sibling(function, subject);
      const auto is_sibling = [&](const auto& entry) { return specs[entry.second].name == sibling; };
      const auto known = by_name.equal_range(subject);
      const bool only_declared = prefix == kSpecPrefix && sibling == subject && unit.declared.contains(sibling) &&
                                 std::none_of(known.first, known.second, is_sibling);
      if (only_declared || !by_name.contains(subject)) {
        const auto declared = unit.declared.find(std::string(subject));
        by_name.emplace(subject, specs.size());
        specs.push_back({.name = std::string(subject),
                         .unit = &unit,
                         .callee = declared == unit.declared.end() ? "" : declared->second});
      }
      // Of several functions with the name, it is about one in its own scope: the one beside it, or else the one that
      // other files can call. Its parameters choose among overloads.
      const auto [first, last] = by_name.equal_range(subject);
      const auto rank = [&](const auto& entry) {
        const Spec& spec = specs[entry.second];
        return std::tuple(is_sibling(entry), spec.unit == &unit, spec.definition && !spec.definition->is_static,
                          SharedParameters(program, spec.definition, function));
      };
      Spec& spec = specs[std::ranges::max_element(first, last, {}, rank)->second];
      if (prefix == kSpecPrefix) std::tie(spec.annotated, spec.annotated_unit) = std::pair(&function, &unit);
      spec.annotations.insert(spec.annotations.end(), function.annotations.begin(), function.annotations.end());
    }
  }
  return specs;
}

// Defined by the sources themselves, or a method in the header that bears their name.
bool IsOwn(const Spec& spec) {
  const Function* function = spec.definition;
  if (!function || spec.name == "main" || spec.unit->source.need == Source::Need::kForLinking) return false;
  const bool beside = fs::path(function->place.file).stem() == spec.unit->source.file.stem();
  return !function->in_header || (function->role != Function::Role::kPlain && beside);
}

}  // namespace

std::vector<Spec> ChooseTargets(const Program& program, CallGraph& graph, const std::vector<std::string>& names,
                                const Policy& policy) {
  std::vector<Spec> specs = Candidates(program);
  const auto annotated = [](const Spec& spec) { return spec.annotated || !spec.annotations.empty(); };
  const bool only_annotated = policy.only_annotated || std::ranges::any_of(specs, annotated);
  for (const std::string& name : names) {
    if (std::ranges::none_of(specs, [&](const Spec& spec) { return Matches(name, spec.name); })) {
      throw Error("no function named {} is defined in the sources, or has a spec there", name);
    }
  }
  // A function's full name does not also select the methods and the functions of other scopes that share it.
  std::set<std::string> full_names;
  for (const Spec& spec : specs) full_names.insert(spec.name);
  std::vector<Spec> choices;
  std::set<std::string> ids, headers_seen;
  for (Spec& spec : specs) {
    const auto matches = [&](const std::string& name) {
      return full_names.contains(name) ? name == spec.name : Matches(name, spec.name);
    };
    const auto exact = [&](const std::string& name) {
      return name.find_first_of("*?[") == std::string::npos && matches(name);
    };
    if (!(names.empty() ? (only_annotated ? annotated(spec) : IsOwn(spec)) : std::ranges::any_of(names, matches)))
      continue;
    // A header's static function is in each file that includes it.
    if (spec.definition && spec.definition->in_header && spec.definition->is_static &&
        !headers_seen.insert(spec.name + spec.definition->place.text()).second) {
      continue;
    }
    spec.id = Identifier(spec.name, ids);
    spec.has_callers = spec.definition && graph.HasCallers(*spec.definition);
    spec.named = std::ranges::any_of(names, exact) || annotated(spec);
    spec.reach = spec.definition ? graph.ClosureOf(*spec.definition).functions : std::vector<const Function*>();
    spec.imports = spec.definition ? graph.ClosureOf(*spec.definition).imports : std::vector{spec.name};
    choices.push_back(std::move(spec));
  }
  // A name stands for those of its overloads that can be called, if there are any.
  for (Spec& spec : choices) {
    const auto callable = [&](const Spec& other) { return other.name == spec.name && other.problem.empty(); };
    if (spec.named && !spec.problem.empty() && !annotated(spec)) spec.named = std::ranges::none_of(choices, callable);
  }
  if (choices.empty()) {
    throw Error("{}",
                policy.only_annotated
                    ? "no function has a spec: write one, as docs/annotations.md shows, or name a function with -f"
                    : "the sources define no function to check");
  }
  return choices;
}

}  // namespace harnessgen
