#include "harnessgen/spec/lifecycles.h"

#include <re2/re2.h>

namespace harnessgen {
namespace {

using Is = Type::Kind;
using Role = Operation::Role;

constexpr size_t kMostOperations = 96;  // One byte of an input chooses among them.

// Whether one of the words in a name, in snake or camel case, matches.
bool HasWord(const Function& function, const RE2& words) {
  std::string name(Unqualified(function.name));
  static const RE2 kHump("([a-z0-9])([A-Z])");
  RE2::GlobalReplace(&name, kHump, "\\1_\\2");
  return RE2::PartialMatch(name, words);
}

bool SoundsLikeConstructor(const Function& function) {
  static const RE2 kWords(
      "(?i)(?:^|_)(?:new|create|make|alloc(?:ate)?|build|parse|load|open|dup(?:licate)?|copy|clone|from|"
      "init(?:iali[sz]e)?)[0-9]*(?:_|$)");
  return HasWord(function, kWords);
}

bool SoundsLikeInitialiser(const Function& function) {
  static const RE2 kWords("(?i)(?:^|_)(?:init(?:iali[sz]e)?|setup)[0-9]*(?:_|$)");
  return HasWord(function, kWords);
}

bool SoundsLikeDestructor(const Function& function) {
  static const RE2 kWords(
      "(?i)(?:^|_)(?:free|delete|destroy|decref|unref|release|close|dispose|put|end|fini|deinit|cleanup)(?:_|$)");
  return HasWord(function, kWords);
}

bool IsObject(const Type& type) {
  return type.kind == Is::kStruct || type.kind == Is::kOpaque || type.kind == Is::kClass;
}

}  // namespace

Lifecycles::Lifecycles(const Program& program, CallGraph& graph, const Unit& unit)
    : program_(program), graph_(graph), unit_(unit) {
  std::vector<const Function*> visible;
  std::set<std::string_view> keys;
  for (const Function& function : program.functions) {
    if ((!function.is_static || function.in_header) && function.obstacle.empty() && !function.name.starts_with('_') &&
        unit.declared.contains(function.name) && (!function.is_static || &program.units[function.unit] == &unit) &&
        keys.insert(function.key).second)
      visible.push_back(&function);
  }
  std::ranges::copy_if(visible, std::back_inserter(destructors_), [&](const Function* x) { return IsDestructor(*x); });
  for (const Function* function : visible) NoteMaker(*function);
  for (auto& [key, makers] : makers_) {
    // A constant object will do only if the library hands out no other.
    const auto constant = [&](const Operation& x) {
      return program.units[x.function->unit].types[x.function->result].to_const;
    };
    if (!std::ranges::all_of(makers, constant)) std::erase_if(makers, constant);
    ChooseDestructor(key, makers);
  }
  FindHandles();
  for (auto& [key, lifecycle] : handles_) {
    for (const Operation& maker : makers_[key]) {
      if (maker.function != lifecycle.makers[0].function && CanCall(maker) && lifecycle.makers.size() < kMostOperations)
        lifecycle.makers.push_back(maker);
    }
  }
  for (const Function* function : visible) NoteChanger(*function);
}

const Lifecycle* Lifecycles::Of(const Type& type) const {
  const auto found = handles_.find(type.key);
  return found == handles_.end() ? nullptr : &found->second;
}

const Type* Lifecycles::Pointee(const Function& function, TypeId pointer) const {
  const std::vector<Type>& types = program_.units[function.unit].types;
  const Is kind = types[pointer].kind;
  return kind == Is::kPointer || kind == Is::kReference ? &types[types[pointer].element] : nullptr;
}

// The struct or class that so many levels of pointers lead to.
const Type* Lifecycles::Object(const Function& function, TypeId pointer, int levels) const {
  const Type* pointee = Pointee(function, pointer);
  if (pointee && levels > 1) return Object(function, program_.units[function.unit].types[pointer].element, levels - 1);
  return pointee && IsObject(*pointee) ? pointee : nullptr;
}

bool Lifecycles::Frees(const Function& function, size_t parameter) const {
  const bool indirect = Object(function, function.parameters[parameter].type, 2) != nullptr;
  return graph_.UsagesOf(function).Of(ParameterSlot(function.key, parameter) + (indirect ? "*" : "")).itself_freed;
}

bool Lifecycles::IsDestructor(const Function& function) const {
  if (function.parameters.size() != 1 || function.role != Function::Role::kPlain || Pointee(function, function.result))
    return false;
  const TypeId type = function.parameters[0].type;
  return (Object(function, type) || Object(function, type, 2)) &&
         (SoundsLikeDestructor(function) || Frees(function, 0));
}

bool Lifecycles::Consumes(const Function& function, size_t parameter) const {
  const Type& type = program_.units[function.unit].types[function.parameters[parameter].type];
  if (type.to_const || type.kind == Is::kReference) return false;
  if (std::ranges::contains(destructors_, function.key, &Function::key) || Frees(function, parameter)) return true;
  const Usage& usage = graph_.UsagesOf(function).Of(ParameterSlot(function.key, parameter));
  const auto destroys = [&](const Function* x) {
    return usage.exact.contains(ParameterSlot(x->key, 0)) || usage.exact.contains(ParameterSlot(x->key, 0) + '*');
  };
  const auto objects =
      std::ranges::count_if(function.parameters, [&](const Parameter& x) { return Object(function, x.type); });
  return std::ranges::any_of(destructors_, destroys) ||
         (usage.stored && (objects > 1 || Object(function, function.result)));
}

void Lifecycles::NoteMaker(const Function& function) {
  const auto note = [&](const Type& type, Operation operation) {
    operation.function = &function;
    types_.emplace(type.key, &type);
    makers_[type.key].push_back(operation);
    for (const TypeId base : type.bases) {
      const Type& parent = program_.units[function.unit].types[base];
      types_.emplace(parent.key, &parent);
      makers_[parent.key].push_back(operation);
      derived_.emplace(type.key, parent.key);
    }
  };
  const bool creates = function.role == Function::Role::kConstructor ||
                       (function.role == Function::Role::kPlain && SoundsLikeConstructor(function));
  const Type& result = program_.units[function.unit].types[function.result];
  if (const Type* made = Object(function, function.result)) {
    if (result.kind == Is::kPointer && (!result.to_const || made->kind != Is::kStruct))
      note(*made, {.owned = creates && !result.to_const});
    return;
  }
  for (size_t index = 0; creates && index < function.parameters.size(); ++index) {
    const TypeId type = function.parameters[index].type;
    if (program_.units[function.unit].types[type].to_const) continue;
    if (const Type* made = Object(function, type, 2))
      return note(*made, {.role = Role::kStores, .self = index, .owned = true});
    const Type* own = index == 0 && SoundsLikeInitialiser(function) ? Object(function, type) : nullptr;
    if (own && own->kind == Is::kStruct && (own->in_header || &program_.units[function.unit] == &unit_))
      return note(*own, {.role = Role::kInitialises, .self = 0, .owned = true});
  }
}

// A type's objects are either the library's to allocate, or the caller's. The destructor has to be of the same kind.
void Lifecycles::ChooseDestructor(const std::string& key, std::vector<Operation>& makers) const {
  const auto in_place = [](const Operation& x) { return x.role == Role::kInitialises; };
  const bool allocated = std::ranges::any_of(makers, [&](const Operation& x) { return x.owned && !in_place(x); });
  if (allocated) std::erase_if(makers, in_place);
  const Function* best = nullptr;
  const auto rank = [&](const Function* x) { return std::tuple(SoundsLikeDestructor(*x), -std::ssize(x->name)); };
  for (const Function* function : destructors_) {
    const TypeId type = function->parameters[0].type;
    const Type* object = Object(*function, type) ? Object(*function, type) : Object(*function, type, 2);
    if (object->key == key && Frees(*function, 0) == allocated && (!best || rank(function) > rank(best)))
      best = function;
  }
  for (Operation& maker : makers) {
    maker.destructor = maker.owned && maker.function->role == Function::Role::kPlain ? best : nullptr;
    maker.by_address = best && !Object(*best, best->parameters[0].type);
  }
}

// Its other parameters can be made, given the handles that are known so far.
bool Lifecycles::CanCall(const Operation& operation) const {
  const Function& function = *operation.function;
  const Unit& unit = program_.units[function.unit];
  for (size_t index = 0; index < function.parameters.size(); ++index) {
    const Type* type = &unit.types[function.parameters[index].type];
    const bool direct = !Pointee(function, function.parameters[index].type);
    while (type->kind == Is::kPointer || type->kind == Is::kReference) type = &unit.types[type->element];
    if (index == operation.self || (!direct && Of(*type))) continue;
    const bool hidden = type->kind == Is::kStruct && !type->in_header && &unit != &unit_;
    if (hidden || type->kind == Is::kOpaque || type->kind == Is::kClass || type->kind == Is::kUnsupported) return false;
  }
  return true;
}

// Round by round, since one handle's constructor may need another.
void Lifecycles::FindHandles() {
  for (size_t known = SIZE_MAX; std::exchange(known, handles_.size()) != handles_.size();) {
    for (const auto& [key, makers] : makers_) {
      if (handles_.contains(key)) continue;
      const Operation* first = nullptr;
      const auto rank = [](const Operation* x) { return std::pair(!x->owned, x->function->parameters.size()); };
      for (const Operation& maker : makers) {
        const Function& function = *maker.function;
        const auto needs_maker = [&](const Parameter& x) {
          const Type* object = Object(function, x.type);
          const bool self = maker.self < function.parameters.size() && &x == &function.parameters[maker.self];
          return object && !self && !Of(*object) && (object->key == key || IsManaged(object->key));
        };
        if (CanCall(maker) && std::ranges::none_of(function.parameters, needs_maker) &&
            (!first || rank(&maker) < rank(first)))
          first = &maker;
      }
      if (first && (IsManaged(key) || !CanSetFields(key))) handles_[key].makers = {*first};
    }
  }
}

bool Lifecycles::IsManaged(const std::string& key) const {
  const auto makers = makers_.find(key);
  return makers != makers_.end() && std::ranges::any_of(makers->second, &Operation::destructor);
}

bool Lifecycles::CanSetFields(const std::string& key) const {
  const auto here = std::ranges::find(unit_.types, key, &Type::key);
  return (here == unit_.types.end() ? *types_.at(key) : *here).kind == Is::kStruct;
}

bool Lifecycles::Assigns(const Function& function) const {
  const auto assigns = [](const Fact& fact) { return fact.kind == Fact::Kind::kAssigned; };
  return std::ranges::any_of(graph_.ClosureOf(function).functions,
                             [&](const Function* callee) { return std::ranges::any_of(callee->facts, assigns); });
}

void Lifecycles::NoteChanger(const Function& function) {
  if (function.parameters.empty() || function.role == Function::Role::kConstructor) return;
  const size_t self = function.role == Function::Role::kMethod ? function.parameters.size() - 1 : 0;
  const TypeId type = function.parameters[self].type;
  const Type* object = Object(function, type);
  const Operation operation{&function, Role::kChanges, self};
  if (!object || program_.units[function.unit].types[type].to_const || SoundsLikeInitialiser(function) ||
      std::ranges::contains(destructors_, &function))
    return;
  for (auto& [key, lifecycle] : handles_) {
    const bool applies = key == object->key || derived_.contains({key, object->key});
    if (applies && lifecycle.changers.size() < kMostOperations && CanCall(operation) && Assigns(function) &&
        !Frees(function, self))
      lifecycle.changers.push_back(operation);
  }
}

}  // namespace harnessgen
