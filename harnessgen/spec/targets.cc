#include "harnessgen/spec/targets.h"

#include <fnmatch.h>

#include <set>

#include "harnessgen/toolchain/error.h"

namespace harnessgen {
namespace {

std::string_view Unqualified(std::string_view name) {
  const size_t scope = name.substr(0, name.find('<')).rfind("::");
  return scope == std::string_view::npos ? name : name.substr(scope + 2);
}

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

// Every function that could be a target, with its annotations.
std::vector<Spec> Candidates(const Program& program) {
  std::vector<Spec> specs;
  std::multimap<std::string_view, size_t> by_name;
  std::set<std::string_view> keys;
  for (const Function& function : program.functions) {
    if (!SubjectOf(function, kSpecPrefix).empty() || !SubjectOf(function, kSeedsPrefix).empty() ||
        !keys.insert(function.key).second)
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
      if (!by_name.contains(subject)) {
        const auto declared = unit.declared.find(std::string(subject));
        by_name.emplace(subject, specs.size());
        specs.push_back({.name = std::string(subject),
                         .unit = &unit,
                         .callee = declared == unit.declared.end() ? "" : declared->second});
      }
      // Of several functions with the name, it is about the one beside it, or else the one that other files can call.
      const auto [first, last] = by_name.equal_range(subject);
      const auto rank = [&](const auto& entry) {
        const Spec& spec = specs[entry.second];
        return std::pair(spec.unit == &unit, spec.definition && !spec.definition->is_static);
      };
      Spec& spec = specs[std::ranges::max_element(first, last, {}, rank)->second];
      if (prefix == kSpecPrefix) std::tie(spec.annotated, spec.annotated_unit) = std::pair(&function, &unit);
      spec.annotations.insert(spec.annotations.end(), function.annotations.begin(), function.annotations.end());
    }
  }
  return specs;
}

void FindReach(const std::map<std::string_view, const Function*>& by_key, Choice& choice) {
  Spec& spec = choice.spec;
  if (!spec.definition) return spec.imports.push_back(spec.name);
  spec.reach = {spec.definition};
  choice.depths = {0};
  std::set<std::string_view> seen = {spec.definition->key};
  for (size_t next = 0; next < spec.reach.size(); ++next) {
    for (const std::string& key : spec.reach[next]->callees) {
      if (!seen.insert(key).second) continue;
      const auto callee = by_key.find(key);
      if (callee == by_key.end()) {
        spec.imports.push_back(key);
      } else {
        spec.reach.push_back(callee->second);
        choice.depths.push_back(choice.depths[next] + 1);
      }
    }
  }
}

}  // namespace

std::vector<Choice> ChooseTargets(const Program& program, const std::vector<std::string>& names, const Policy& policy) {
  std::vector<Spec> specs = Candidates(program);
  const auto annotated = [](const Spec& spec) { return spec.annotated || !spec.annotations.empty(); };
  const bool only_annotated = policy.only_annotated || std::ranges::any_of(specs, annotated);
  for (const std::string& name : names) {
    if (std::ranges::none_of(specs, [&](const Spec& spec) { return Matches(name, spec.name); })) {
      throw Error("no function named {} is defined in the sources, or has a spec there", name);
    }
  }
  std::map<std::string_view, const Function*> by_key;
  std::set<std::string_view> called;
  for (const Function& function : program.functions) {
    by_key.emplace(function.key, &function);
    for (const std::string& callee : function.callees) {
      if (callee != function.key) called.insert(callee);
    }
  }
  std::vector<Choice> choices;
  std::set<std::string> ids, headers_seen;
  for (Spec& spec : specs) {
    const auto matches = [&](const std::string& name) { return Matches(name, spec.name); };
    const auto exact = [&](const std::string& name) {
      return name.find_first_of("*?[") == std::string::npos && matches(name);
    };
    const bool own = spec.definition && !spec.definition->in_header && spec.name != "main";
    if (!(names.empty() ? (only_annotated ? annotated(spec) : own) : std::ranges::any_of(names, matches))) continue;
    // A header's static function is in each file that includes it.
    if (spec.definition && spec.definition->in_header && spec.definition->is_static &&
        !headers_seen.insert(spec.name + spec.definition->place.text()).second) {
      continue;
    }
    spec.id = Identifier(spec.name, ids);
    spec.has_callers = spec.definition && called.contains(spec.definition->key);
    const bool named = std::ranges::any_of(names, exact) || annotated(spec);
    FindReach(by_key, choices.emplace_back(Choice{std::move(spec), named}));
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
