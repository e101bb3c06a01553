#include "harnessgen/ct/globals.h"

namespace harnessgen::ct {
namespace {

// A smaller array is a few settings. One that any byte can index is a table.
bool LooksLikeKey(const Unit& unit, const Type& type) {
  constexpr uint64_t kLeastElements = 4, kLeastBytes = 8, kTableElements = 256;
  if (type.kind != Type::Kind::kArray) return false;
  const Type& element = unit.types[type.element];
  return element.kind == Type::Kind::kInteger && element.form == Form::kPlain && !element.is_signed &&
         element.labels.empty() && type.count >= kLeastElements && type.count < kTableElements &&
         type.size >= kLeastBytes;
}

}  // namespace

Globals::Globals(const Program& program) : program_(program), graph_(program) {
  for (const Function& function : program.functions) {
    for (const Fact& fact : function.facts) {
      if (fact.kind == Fact::Kind::kAssigned) assigned_.insert(fact.slot);
    }
  }
  for (const Unit& unit : program.units) {
    for (const Global& global : unit.globals) {
      if (global.initialised) initialised_.insert(global.slot);
    }
  }
}

bool Globals::Fills(const Function* function, const Global& global) {
  return function && graph_.UsagesOf(*function).Of(global.slot).writes;
}

// A function that has no parameters and asks no library has nothing to make a secret from.
bool Globals::IsComputedTable(const Global& global) {
  const auto inert = [](const std::string& key) { return key.starts_with("mem") || key.starts_with("__builtin_"); };
  return std::ranges::any_of(program_.functions, [&](const Function& function) {
    return function.parameters.empty() && std::ranges::all_of(graph_.ClosureOf(function).imports, inert) &&
           Fills(&function, global);
  });
}

bool Globals::HoldsKey(const Spec& spec, const Global& global) {
  return spec.definition && LooksLikeKey(*spec.unit, spec.unit->types[global.type]) && MayChange(global) &&
         !initialised_.contains(global.slot) && graph_.UsagesOf(*spec.definition).Used(global.slot) &&
         !Fills(spec.definition, global) && !Fills(spec.annotated, global) && !IsComputedTable(global);
}

std::vector<std::string> Globals::Unvaried(const Spec& spec) {
  if (!spec.definition || !spec.problem.empty()) return {};
  const Usages& call = graph_.UsagesOf(*spec.definition);
  std::set<std::string> names;
  for (const Unit& unit : program_.units) {
    for (const Global& global : unit.globals) {
      const Type::Kind kind = unit.types[global.type].kind;
      const bool own_number = (kind == Type::Kind::kInteger || kind == Type::Kind::kReal) && call.Assigned(global.slot);
      const bool set_up = spec.annotated && graph_.UsagesOf(*spec.annotated).Assigned(global.slot);
      if (call.Used(global.slot) && MayChange(global) && !own_number && !set_up) names.insert(global.name);
    }
  }
  for (const Member& member : spec.arguments()) {
    if (spec.model.shapes[member.shape].form == Form::kGlobal) names.erase(member.name);
  }
  return {names.begin(), names.end()};
}

}  // namespace harnessgen::ct
