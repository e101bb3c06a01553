// What was inferred about a target's inputs, in words.
#include <cmath>

#include "harnessgen/spec/values.h"

namespace harnessgen {
namespace {

std::string Range(const Shape& shape) {
  const Shape widest = shape.kind == Kind::kReal ? RealShape(shape.width) : IntegerShape(shape.width, shape.is_signed);
  if (shape.form == Form::kBool || (shape.low == widest.low && shape.high == widest.high)) return "any value";
  if (shape.low == shape.high) return ScalarLiteral(shape, shape.low);
  return fmt::format("{} to {}", ShowScalar(shape, shape.low), ShowScalar(shape, shape.high));
}

std::string Elements(const Model& model, const std::vector<Member>& members, size_t index) {
  const Member& member = members[index];
  const Shape& shape = model.shapes[member.shape];
  const std::string element = Declare(model.shapes[shape.element].spelling);
  if (shape.form == Form::kCallback) return "a stub";
  if (shape.form == Form::kStream) return "a file with any content";
  const auto limit = std::ranges::find_if(members, [&](const Member& other) {
    const int32_t leader = member.leader == kNone ? static_cast<int32_t>(index) : member.leader;
    return other.leader == leader && model.shapes[other.shape].kind != Kind::kPointer;
  });
  switch (shape.extent) {
    case Extent::kFixed:
      return shape.min_count == 1 ? "one " + element : fmt::format("{} x {}", shape.min_count, element);
    case Extent::kString:
      return fmt::format("a string of up to {} characters", shape.max_count);
    case Extent::kGuessed:
      return fmt::format("as many {} as the code uses (a guess)", element);
    default:
      const bool end = model.shapes[limit->shape].kind == Kind::kEnd;
      return fmt::format("{} {}, at most {}{}", end ? element + " up to" : limit->name + " x",
                         end ? limit->name : element, shape.max_count, shape.certain ? "" : " (a guess)");
  }
}

std::string Functions(const Model& model, const Shape& calls) {
  const size_t others = calls.members.size() - 1;
  return model.shapes[calls.members[0].shape].spelling + (others == 0 ? "" : fmt::format(" or {} more", others));
}

std::string Handle(const Model& model, const Shape& handle) {
  const std::vector<Member>& parts = model.shapes[handle.element].members;
  const std::string changed =
      parts.size() == 1 ? "" : ", changed by " + Functions(model, model.shapes[model.shapes[parts[1].shape].element]);
  return "made by " + Functions(model, model.shapes[parts[0].shape]) + changed + (handle.nullable ? ", or NULL" : "");
}

std::string Describe(const Model& model, const std::vector<Member>& members, size_t index) {
  const Member& member = members[index];
  const Shape& shape = model.shapes[member.shape];
  if (shape.kind == Kind::kLength || shape.form == Form::kSigned) return "the length of " + members[member.leader].name;
  if (shape.kind == Kind::kEnd) return "the end of " + members[member.leader].name;
  if (shape.scalar()) return Range(shape);
  if (shape.form == Form::kGlobal) {
    const Shape& value = model.shapes[shape.element];
    return "a global; " + (value.scalar() ? Range(value) : "any value");
  }
  if (shape.form == Form::kEither)
    return Handle(model, model.shapes[shape.members[0].shape]) + ", or made field by field";
  if (shape.form == Form::kHandle) return Handle(model, shape);
  if (shape.kind == Kind::kZero) return "zero or NULL, or what the spec makes";
  if (shape.kind != Kind::kPointer) return "any value";
  return Elements(model, members, index) + (shape.output ? ", only written" : "") +
         (shape.nullable ? ", or NULL" : "") + (shape.aliasable ? ", or an earlier pointer" : "");
}

}  // namespace

std::vector<std::string> DescribeInputs(const Spec& spec) {
  const std::vector<Member>& members = spec.model.shapes[0].members;
  size_t width = 0;
  for (const Member& member : members) width = std::max(width, member.name.size());
  std::vector<std::string> lines;
  for (const Member& argument : spec.arguments()) {
    const size_t index = std::ranges::find(members, argument.offset, &Member::offset) - members.begin();
    lines.push_back(fmt::format("{:{}}  {}", argument.name, width, Describe(spec.model, members, index)));
  }
  return lines;
}

}  // namespace harnessgen
