#include "harnessgen/spec/spec.h"

#include <set>

#include "harnessgen/spec/cycles.h"
#include "harnessgen/spec/examples.h"
#include "harnessgen/spec/shape_builder.h"
#include "harnessgen/spec/targets.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen {
namespace {

using Is = Type::Kind;

// The target's own constants come first, and are always kept.
template <typename T>
std::vector<T> Constants(const Spec& spec, const std::vector<const Function*>& functions,
                         std::vector<T> Function::* list) {
  constexpr size_t kMost = 512;
  std::vector<T> constants;
  std::set<T> seen;
  for (const Function* function : functions) {
    for (const T& constant : function->*list) {
      const bool ordered = constant == constant;  // NOLINT(misc-redundant-expression): not a NaN
      if (ordered && (constants.size() < kMost || function == spec.definition) && seen.insert(constant).second)
        constants.push_back(constant);
    }
  }
  return constants;
}

class Lowering {
 public:
  Lowering(const Program& program, const std::set<std::string_view>& assigned, const Policy& policy,
           const Lifecycles* lifecycles, Spec& spec)
      : program_(program),
        assigned_(assigned),
        policy_(policy),
        spec_(spec),
        usages_(spec.reach),
        builder_(spec, usages_, policy, lifecycles, LargestLength()) {}

  void Arguments() {
    Shape arguments{.kind = Kind::kStruct};
    spec_.model.shapes = {arguments};
    std::vector<Input> inputs = Parameters();
    for (Input& input : inputs) input.member = ArgumentPlace(input, arguments.size);
    arguments.members = builder_.Members(inputs);
    for (const Global& global : spec_.unit->globals) {
      const Input input = Rooted(*spec_.unit, global.type, global.name, global.slot, global.slot);
      const bool varies = policy_.varies && policy_.varies(spec_, global);
      if (!varies && !IsInput(global) && input.notes.empty()) continue;
      const uint32_t shape = builder_.Global(input, !global.is_static && !IsInitialised(global));
      if (varies) spec_.model.shapes[shape].nullable = false;
      arguments.members.push_back({global.name, shape, NextOffset(arguments.size, sizeof(void*), sizeof(void*))});
    }
    spec_.model.shapes[0] = std::move(arguments);
  }

  void Results() {
    constexpr size_t kMostGlobals = 16;
    Shape results{.kind = Kind::kStruct};
    spec_.model.results = spec_.model.shapes.size();
    spec_.model.shapes.emplace_back();
    const auto add = [&](const std::string& name, const Unit& unit, TypeId type) {
      const uint32_t shape = builder_.Result(unit, type, true);
      results.members.push_back({name, shape, NextOffset(results.size, spec_.model.shapes[shape].size, 16)});
    };
    add("result", program_.units[spec_.signature().unit], spec_.signature().result);
    for (const Global& global : spec_.unit->globals) {
      const Is kind = spec_.unit->types[global.type].kind;
      const bool plain = kind == Is::kInteger || kind == Is::kReal ||
                         (kind == Is::kStruct && spec_.unit->types[global.type].size <= 256);
      if (!policy_.globals || !plain || !usages_.Assigned(global.slot) || spec_.written.size() == kMostGlobals)
        continue;
      spec_.written.push_back(&global);
      add(global.name, *spec_.unit, global.type);
    }
    spec_.model.shapes[spec_.model.results] = std::move(results);
  }

 private:
  // A buffer may have to be longer than a number that the target mentions.
  uint32_t LargestLength() const {
    uint32_t largest = 0;
    for (const Ordinal constant : spec_.definition ? spec_.definition->integers : std::vector<Ordinal>()) {
      if (constant > largest && constant < 65534) largest = constant;
    }
    return largest;
  }

  // Perhaps in another file than the one that declares it.
  bool IsInitialised(const Global& global) const {
    const auto defines = [&](const Global& x) { return x.initialised && x.slot == global.slot; };
    return std::ranges::any_of(program_.units, [&](const Unit& x) { return std::ranges::any_of(x.globals, defines); });
  }

  // A variable that nothing can change is a constant, and so is a table that the program itself never changes.
  bool IsInput(const Global& global) const {
    const Type& type = spec_.unit->types[global.type];
    const bool scalar = type.kind == Is::kInteger || type.kind == Is::kReal;
    const bool supported = scalar || type.kind == Is::kStruct || type.kind == Is::kUnion || type.kind == Is::kPointer ||
                           type.kind == Is::kArray;
    const bool changes = assigned_.contains(global.slot) || (!global.is_static && (scalar || !IsInitialised(global)));
    return policy_.globals && supported && type.size > 0 && type.size <= (1 << 16) && changes &&
           usages_.Used(global.slot);
  }

  Input Rooted(const Unit& unit, TypeId type, const std::string& name, const SlotName& slot,
               const std::string& root) const {
    Input input{
        .unit = &unit, .type = type, .name = name, .slot = slot, .whole = policy_.every_field || !spec_.definition};
    for (const Annotation& annotation : spec_.annotations) {
      if (!annotation.path.empty() && annotation.path[0] == root) input.notes.push_back(&annotation);
    }
    return input;
  }

  // The types are the definition's, which its test can name, and the names are the spec's, which its statements use.
  std::vector<Input> Parameters() const {
    const Function &own = spec_.signature(), &stated = spec_.annotated ? *spec_.annotated : own;
    if (stated.parameters.size() < own.parameters.size()) {
      throw Error("{}: malformed spec: {} takes {} parameters, and its spec has {}", stated.place.text(), spec_.name,
                  own.parameters.size(), stated.parameters.size());
    }
    std::vector<Input> inputs;
    for (size_t index = 0; index < stated.parameters.size(); ++index) {
      const Function* owner = index < own.parameters.size() ? &own : &stated;
      const std::vector<Type>&types = program_.units[owner->unit].types,
            &stated_types = program_.units[stated.unit].types;
      const Type &type = types[owner->parameters[index].type],
                 &stated_type = stated_types[stated.parameters[index].type];
      if (type.size != stated_type.size || (type.kind == Is::kReal) != (stated_type.kind == Is::kReal) ||
          (type.kind == Is::kPointer) != (stated_type.kind == Is::kPointer)) {
        throw Error("{}: malformed spec: parameter {} of {} is `{}`, and the spec says `{}`", stated.place.text(),
                    index + 1, spec_.name, Declare(type.spelling), Declare(stated_type.spelling));
      }
      if (type.kind == Is::kPointer &&
          (types[type.element].kind == Is::kVoid || types[type.element].kind == Is::kOpaque) &&
          stated_types[stated_type.element].kind != types[type.element].kind) {
        owner = &stated;
      }
      const Parameter& parameter = owner->parameters[index];
      Input input = Rooted(program_.units[owner->unit], parameter.type, stated.parameters[index].name,
                           ParameterSlot(own.key, index), ParameterSlot("", index));
      input.is_parameter = true;
      if (index < own.parameters.size()) input.position = index;
      input.whole |= index >= own.parameters.size();
      input.declared_count = std::max(parameter.declared_count, stated.parameters[index].declared_count);
      input.declared_length = parameter.declared_length;
      inputs.push_back(std::move(input));
    }
    return inputs;
  }

  const Program& program_;
  const std::set<std::string_view>& assigned_;
  const Policy& policy_;
  Spec& spec_;
  Usages usages_;
  ShapeBuilder builder_;
};

bool CanFaultUnseen(const Spec& spec) {
  const auto follows_pointer = [](const Fact& fact) {
    return fact.kind == Fact::Kind::kReads || fact.kind == Fact::Kind::kWrites;
  };
  const auto risky = [&](const Function* function) {
    return function->loops || std::ranges::any_of(function->facts, follows_pointer) ||
           std::ranges::contains(function->callees, function->key) ||
           std::ranges::contains(function->callees, spec.reach[0]->key);
  };
  return !spec.imports.empty() || std::ranges::any_of(spec.reach, risky);
}

// The rest of the model: what the search knows of the code.
void DescribeCode(CallGraph& graph, Spec& spec) {
  Model& model = spec.model;
  std::vector<const Function*> functions = spec.reach;
  std::set<const Function*> seen(functions.begin(), functions.end());
  for (const Stub& stub : spec.stubs) {
    if (!stub.operation) continue;
    const CallGraph::Closure& closure = graph.ClosureOf(*stub.operation->function);
    std::ranges::copy_if(closure.functions, std::back_inserter(functions),
                         [&](const Function* x) { return seen.insert(x).second; });
    for (const std::string& key : closure.imports) {
      if (!std::ranges::contains(spec.imports, key)) spec.imports.push_back(key);
    }
  }
  model.integers = Constants(spec, spec.reach, &Function::integers);
  model.reals = Constants(spec, spec.reach, &Function::reals);
  model.words = Constants(spec, functions, &Function::words);
  model.can_fault_unseen = CanFaultUnseen(spec);
  for (size_t i = 0; i < spec.reach.size(); ++i)
    model.reach.push_back(
        {spec.reach[i]->first_site, spec.reach[i]->end_site, graph.ClosureOf(*spec.definition).depths[i]});
  if (spec.annotated) model.reach.push_back({spec.annotated->first_site, spec.annotated->end_site, 0});
}

}  // namespace

std::vector<Member> Spec::arguments(uint32_t shape) const {
  std::vector<Member> members = model.shapes[shape].members;
  std::ranges::sort(members, {}, &Member::offset);
  return members;
}

std::vector<Spec> Lower(const Program& program, const std::vector<std::string>& names, const Policy& policy) {
  std::set<std::string_view> assigned;
  for (const Function& function : program.functions) {
    for (const Fact& fact : function.facts) {
      if (fact.kind == Fact::Kind::kAssigned) assigned.insert(fact.slot);
    }
  }
  CallGraph graph(program);
  std::map<const Unit*, Lifecycles> lifecycles;
  std::vector<Spec> specs = ChooseTargets(program, graph, names, policy);
  for (Spec& spec : specs) {
    try {
      if (!spec.problem.empty()) throw Unsupported{spec.problem};
      const bool handles = policy.handles && spec.definition;
      Lowering lowering(
          program, assigned, policy,
          handles ? &lifecycles.try_emplace(spec.unit, program, graph, *spec.unit).first->second : nullptr, spec);
      lowering.Arguments();
      BreakCycles(spec.model.shapes);
      lowering.Results();
      DescribeCode(graph, spec);
      spec.seeds = EncodeExamples(spec);
    } catch (const Unsupported& unsupported) {
      if (spec.named)
        throw Error("{}: no harness can be made for {}: {}", spec.signature().place.text(), spec.name,
                    unsupported.reason);
      spec.problem = unsupported.reason;
    }
  }
  return specs;
}

}  // namespace harnessgen
