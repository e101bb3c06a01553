// The part of ShapeBuilder that has a library make its own objects: a constructor's call, then a few that change it.
#include "harnessgen/runtime/harnessgen_abi.h"
#include "harnessgen/spec/shape_builder.h"

namespace harnessgen {
namespace {

using Role = Operation::Role;

constexpr uint32_t kMostSteps = 12, kLargestMadeUp = 256;

}  // namespace

uint32_t ShapeBuilder::Call(const Operation& operation, const Type& handle) {
  const Function& function = *operation.function;
  const Unit& unit = lifecycles_->program().units[function.unit];
  const Frame outer = std::exchange(frame_, {&function, &lifecycles_->graph().UsagesOf(function)});
  const std::multiset<std::string> open = std::exchange(open_, {});
  Shape call{.kind = Kind::kStruct, .form = Form::kCall, .size = HG_CALL_HEADER, .spelling = function.name};
  std::vector<Input> inputs;
  for (size_t index = 0; const Parameter& parameter : function.parameters) {
    Input& input = inputs.emplace_back(Input{.unit = &unit,
                                             .type = parameter.type,
                                             .name = parameter.name,
                                             .slot = ParameterSlot(function.key, index),
                                             .is_parameter = true,
                                             .declared_count = parameter.declared_count,
                                             .declared_length = parameter.declared_length});
    input.position = index;
    input.is_self = index++ == operation.self;
    input.member = ArgumentPlace(input, call.size);
  }
  call.members = Members(inputs);
  if (operation.role == Role::kInitialises) {
    const Type& type = unit.types[inputs[0].described().element];
    const uint32_t memory =
        Add({.kind = Kind::kStruct, .size = static_cast<uint32_t>(type.size), .spelling = type.spelling});
    Shape& self = shapes_[std::ranges::find(call.members, inputs[0].member.offset, &Member::offset)->shape];
    self.kind = Kind::kPointer;
    self.element = memory;
    self.output = true;
  }
  frame_ = outer;
  open_ = open;
  call.stub = spec_.stubs.size();
  spec_.stubs.push_back(
      {.unit = &unit, .operation = operation, .call = static_cast<uint32_t>(shapes_.size()), .handle = &handle});
  return Add(call);
}

void ShapeBuilder::AddCall(uint32_t choice, const Operation& operation, const Type& handle) {
  const uint32_t call = Call(operation, handle);
  shapes_[choice].members.push_back({"", call});
  shapes_[choice].size = std::max(shapes_[choice].size, (shapes_[call].size + 63) / 64 * 64);
}

// A handle's element: the call that makes it, the further calls, and their number.
uint32_t ShapeBuilder::Recipe(const Lifecycle& lifecycle, const Type& type, bool owned) {
  owned = owned && lifecycle.makers[0].owned && !std::ranges::all_of(lifecycle.makers, &Operation::owned);
  const auto [known, added] = recipes_.try_emplace({type.key, owned}, shapes_.size());
  const uint32_t recipe = known->second;
  if (!added) return recipe;
  Add({.kind = Kind::kStruct});
  const uint32_t makers = Add({.kind = Kind::kUnion, .form = Form::kCall});
  for (const Operation& maker : lifecycle.makers) {
    if (maker.owned || !owned) AddCall(makers, maker, type);
  }
  std::vector<Member> members = {{"", makers, sizeof(hg_recipe)}};
  if (!lifecycle.changers.empty()) {
    const auto [choice, first] = changers_.try_emplace(type.key, shapes_.size());
    const uint32_t changers = choice->second;
    if (first) Add({.kind = Kind::kUnion, .form = Form::kCall});
    for (size_t i = 0; first && i < lifecycle.changers.size(); ++i) AddCall(changers, lifecycle.changers[i], type);
    Shape count = IntegerShape(sizeof(hg_recipe::count), false);
    count.kind = Kind::kLength;
    const Shape steps{.kind = Kind::kPointer,
                      .size = sizeof(void*),
                      .element = changers,
                      .min_count = 0,
                      .max_count = kMostSteps,
                      .extent = Extent::kCounted,
                      .certain = true};
    members.push_back({"", Add(steps), offsetof(hg_recipe, steps)});
    members.push_back({"", Add(count), offsetof(hg_recipe, count), 0, 0, 1});
  }
  shapes_[recipe].size = sizeof(hg_recipe) + shapes_[makers].size;
  shapes_[recipe].members = std::move(members);
  return recipe;
}

// `pointer` has its spelling and its nullity.
uint32_t ShapeBuilder::Handle(const Input& input, const Lifecycle& lifecycle, Shape pointer) {
  const Type& type = input.unit->types[input.described().element];
  pointer.form = Form::kHandle;
  pointer.consumed = !input.position || lifecycles_->Consumes(*frame_.function, *input.position);
  pointer.pointee = pointees_.try_emplace("handle " + type.key, pointees_.size() + 1).first->second;
  pointer.aliasable = !pointer.consumed;
  pointer.alias_is_certain = pointer.closes = false;
  pointer.certain = true;
  pointer.element = Recipe(lifecycle, type, pointer.consumed);
  const uint32_t handle = Add(pointer);
  const bool small = type.size <= kLargestMadeUp || frame_.function->is_static;
  if (frame_.function != spec_.definition || type.kind != Type::Kind::kStruct || !small) return handle;

  // Some states are out of reach of the library's calls, or far from them.
  Input fields = input;
  fields.by_fields = true;
  const uint32_t made_up = Pointer(fields, {});
  return Add({.kind = Kind::kUnion,
              .form = Form::kEither,
              .size = sizeof(void*),
              .spelling = pointer.spelling,
              .members = {{"", handle}, {"", made_up}}});
}

}  // namespace harnessgen
