#include "harnessgen/spec/shape_builder.h"

#include "harnessgen/spec/scalar_shapes.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen {
namespace {

using Note = Annotation::Kind;
using Is = Type::Kind;

constexpr uint64_t kLargestObject = 8 << 20;

// The sibling that an annotation names as a pointer's length.
size_t StatedLength(const std::vector<Input>& inputs, const Input& pointer, const Annotation& array) {
  const Path &path = array.path, &length = array.length;
  for (size_t index = 0; index < inputs.size(); ++index) {
    const std::string step = pointer.depth == 1 ? ParameterSlot("", index) : inputs[index].name;
    const bool sibling = length.size() == path.size() && std::equal(path.begin(), path.end() - 1, length.begin());
    if (sibling && length.back() == step && inputs[index].described().kind == Is::kInteger) return index;
  }
  throw Error("{}: malformed annotation: the length of `{}` has to be a constant, or an integer {}", array.place.text(),
              pointer.name, pointer.depth == 1 ? "parameter" : "field of the same struct");
}

}  // namespace

uint32_t NextOffset(uint32_t& size, uint64_t bytes, uint64_t alignment) {
  const uint64_t offset = (size + alignment - 1) / alignment * alignment;
  size = offset + std::max<uint64_t>(bytes, 1);
  return offset;
}

Member ArgumentPlace(const Input& parameter, uint32_t& size) {
  const Type& type = parameter.described();
  return {.name = parameter.name,
          .offset = NextOffset(size, std::max<uint64_t>(type.size, 16), std::max<uint64_t>(type.alignment, 8))};
}

const Annotation* Input::Find(Annotation::Kind kind) const {
  const auto found =
      std::ranges::find_if(notes, [&](const Annotation* x) { return x->kind == kind && x->path.size() == depth; });
  return found == notes.end() ? nullptr : *found;
}

Input Input::Step(const std::string& step, TypeId part, SlotName part_slot) const {
  Input input{.unit = unit,
              .type = part,
              .name = step == "*" ? name : step,
              .slot = std::move(part_slot),
              .depth = depth + 1,
              .is_public = is_public || Find(Note::kPublic),
              .whole = whole,
              .unread = unread};
  for (const Annotation* note : notes) {
    if (note->path.size() > depth && note->path[depth] == step) input.notes.push_back(note);
  }
  return input;
}

uint32_t ShapeBuilder::Add(Shape shape) {
  shapes_.push_back(std::move(shape));
  return shapes_.size() - 1;
}

uint32_t ShapeBuilder::Build(const Input& input, const Bounds& bounds) {
  const Type& type = input.described();
  if (input.Find(Note::kHandle) || input.is_self) return Zero(input, false);
  if (type.size > kLargestObject) throw Unsupported{fmt::format("`{}` is larger than the limit of 8 MiB", input.name)};
  switch (type.kind) {
    case Is::kInteger:
      return type.form == Form::kWide ? Halves(input) : Add(Scalar(input));
    case Is::kReal:
      return Add(Scalar(input));
    case Is::kComplex:
      return Halves(input);
    case Is::kStruct:
    case Is::kUnion:
      return Record(input);
    case Is::kArray:
      return Array(input);
    case Is::kPointer:
    case Is::kReference:
      return Pointer(input, bounds);
    case Is::kContainer:
      if (input.is_parameter) return Container(input);
      [[fallthrough]];
    default:
      return Zero(input, true);
  }
}

uint32_t ShapeBuilder::Zero(const Input& input, bool invented) {
  const Type& type = input.described();
  if (invented && input.is_parameter) {
    throw Unsupported{fmt::format("the parameter `{}` has an unsupported type; a spec can make it with HG_HANDLE",
                                  Declare(type.spelling, input.name))};
  }
  return Add(
      {.size = static_cast<uint32_t>(type.size), .spelling = type.spelling, .is_public = true, .invented = invented});
}

Shape ShapeBuilder::Scalar(const Input& input) const {
  Shape shape = ScalarShape(input.described(), input.member.bit_width, policy_);
  shape.is_public = input.is_public || input.Find(Note::kPublic);
  shape.cursor = input.cursor;
  for (const Annotation* note : input.notes) {
    if (note->kind == Note::kRange) Narrow(shape, *note, input.name);
  }
  if (shape.kind == Kind::kReal && policy_.magnitudes) LimitMagnitude(shape, *policy_.magnitudes);
  if (input.unread && input.notes.empty()) shape.low = shape.high = shape.least = 0;
  return shape;
}

// A complex number, or an integer of 128 bits.
uint32_t ShapeBuilder::Halves(const Input& input) {
  const Type& type = input.described();
  const bool complex = type.kind == Is::kComplex;
  const Input part = input.Step("*", type.element, "");
  Shape half = complex ? Scalar(part) : IntegerShape(8, false);
  half.is_public = part.is_public;
  const uint32_t index = Add(half);
  return Add({.kind = Kind::kStruct,
              .form = complex ? Form::kComplex : Form::kWide,
              .size = 2 * half.size,
              .spelling = type.spelling,
              .members = {{complex ? "real" : "low", index, 0}, {complex ? "imaginary" : "high", index, half.size}}});
}

uint32_t ShapeBuilder::Record(Input input) {
  const Type& type = input.described();
  const Usage& usage = usages().Of(input.slot);
  input.whole |= usage.escapes || usage.recast || type.is_std;
  input.is_public |= input.Find(Note::kPublic) != nullptr;
  const std::string key =
      fmt::format("{} {} {} {} {}", type.key, input.whole, input.is_public, input.unread, fmt::ptr(frame_.function));
  if (const auto known = records_.find(key); known != records_.end() && input.notes.empty()) return known->second;
  const uint32_t index = Add({.kind = type.kind == Is::kUnion ? Kind::kUnion : Kind::kStruct,
                              .size = static_cast<uint32_t>(type.size),
                              .spelling = type.spelling,
                              .is_public = input.is_public});
  if (input.notes.empty()) records_[key] = index;
  std::vector<Input> fields;
  for (const Type::Field& field : type.fields) {
    Input part = input.Step(field.name, field.type, field.slot);
    const bool read = input.whole || !part.notes.empty() || usages().Used(field.slot);
    if (!read && !usages().Assigned(field.slot)) continue;
    part.unread |= !read;
    part.member = {.name = field.name,
                   .offset = static_cast<uint32_t>(field.bit_offset / 8),
                   .bit_offset = static_cast<uint8_t>(field.bit_offset % 8),
                   .bit_width = static_cast<uint8_t>(field.bit_width)};
    fields.push_back(std::move(part));
  }
  const auto open = input.notes.empty() ? open_.insert(type.key) : open_.end();
  std::vector<Member> members;
  if (type.kind == Is::kStruct) members = Members(fields);
  for (size_t i = 0; type.kind == Is::kUnion && i < fields.size(); ++i) members.push_back(Members({fields[i]})[0]);
  if (open != open_.end()) open_.erase(open);
  if (members.empty()) shapes_[index].kind = Kind::kStruct;
  shapes_[index].members = std::move(members);
  return index;
}

// The elements of a long array start as zeros from some point on, which keeps inputs small enough to search.
uint32_t ShapeBuilder::Array(const Input& input) {
  const Type &type = input.described(), &element = input.unit->types[type.element];
  if (type.count == 0 || element.size == 0) return Zero(input, false);
  const bool text = element.size == 1 && element.kind == Is::kInteger && !policy_.every_field &&
                    (usages().Of(input.slot).string ||
                     (element.form == Form::kCharacter && usages().Of(input.slot + '*').zero_tested));
  const uint64_t most = std::max<uint64_t>(1, (policy_.every_field ? 16384 : input.unread ? 256 : 2048) / element.size);
  const auto count = static_cast<uint32_t>(std::min(type.count - text, most));
  const Input part = input.Step("*", type.element, input.slot + '*');
  return Add({.kind = Kind::kArray,
              .size = static_cast<uint32_t>(type.size),
              .spelling = type.spelling,
              .is_public = part.is_public,
              .element = Build(part),
              .min_count = count,
              .max_count = count});
}

// A pointer and a length, from which the call makes the container.
uint32_t ShapeBuilder::Container(const Input& input) {
  const Type &type = input.described(), &element = input.unit->types[type.element];
  Input part = input.Step("*", type.element, input.slot + '*');
  part.whole = part.is_parameter = true;
  if (element.kind == Is::kContainer) return Zero(input, true);
  const uint32_t pointer = Add({.kind = Kind::kPointer,
                                .size = sizeof(void*),
                                .spelling = Declare(element.spelling, "*@"),
                                .element = Build(part),
                                .min_count = 0,
                                .max_count = type.holding == Type::Holding::kRange ? MostElements(element) : 1,
                                .extent = Extent::kCounted,
                                .certain = true,
                                .may_need_one = type.holding != Type::Holding::kOptional});
  Shape length = IntegerShape(sizeof(size_t), false);
  length.kind = Kind::kLength;
  length.spelling = "unsigned long @";
  length.is_public = part.is_public;
  return Add({.kind = Kind::kStruct,
              .form = Form::kContainer,
              .size = 2 * sizeof(void*),
              .spelling = type.spelling,
              .members = {{type.holding == Type::Holding::kOwner ? "owned" : "data", pointer, 0},
                          {"size", Add(length), sizeof(void*), 0, 0, 0}}});
}

std::vector<Pairing> ShapeBuilder::Pair(const std::vector<Input>& inputs, std::vector<Bounds>& bounds,
                                        std::vector<bool>& cursors) {
  std::vector<Sibling> siblings;
  std::vector<Pairing> pairings;
  for (size_t index = 0; index < inputs.size(); ++index) {
    const Input& input = inputs[index];
    const Annotation* array = input.Find(Note::kArray);
    const Type& type = input.described();
    siblings.push_back(
        {input.name, &type, type.kind == Is::kPointer ? &input.unit->types[type.element] : nullptr, input.slot,
         array || input.Find(Note::kString) || input.Find(Note::kHandle) || input.Find(Note::kNull) || input.is_self ||
             input.declared_count > 0 || input.declared_length >= 0 || input.unread || input.member.bit_width > 0});
    if (array ? array->length.empty() : input.declared_length < 0) continue;
    pairings.push_back({index, array ? StatedLength(inputs, input, *array) : input.declared_length, true});
    bounds[index].stated = true;
    if (array) bounds[index].max_count = std::min<uint64_t>(array->longest, UINT32_MAX);
  }
  for (Pairing inferred : InferLengths(siblings, usages())) {
    inferred.certain &= inputs[inferred.pointer].is_parameter;
    pairings.push_back(inferred);
  }
  for (size_t pointer = 0; pointer < inputs.size(); ++pointer) {
    const Usage& use = usages().Of(inputs[pointer].slot);
    bounds[pointer].indexed =
        siblings[pointer].pointee && IndexedBySibling(siblings, pointer, siblings.size(), usages());
    for (size_t other = 0; other < inputs.size(); ++other) {
      const Usage& number = usages().Of(inputs[other].slot);
      if (!inputs[other].is_parameter && inputs[other].notes.empty() &&
          (Overlap(use.indices, number.copies) || Overlap(use.indices, number.ordered) ||
           Overlap(use.sizes, number.copies))) {
        cursors[other] = true;
      }
      bounds[pointer].may_alias |= other < pointer && inputs[other].is_parameter && siblings[pointer].pointee &&
                                   siblings[other].pointee &&
                                   siblings[pointer].pointee->key == siblings[other].pointee->key && !use.moved &&
                                   !number.moved && ((use.writes && number.reads) || (use.reads && number.writes));
    }
  }
  return pairings;
}

// The length or the end of the pointer whose shape is given.
uint32_t ShapeBuilder::Limit(const Input& input, uint32_t pointer) {
  const Type& type = input.described();
  if (type.kind == Is::kPointer)
    return Add({.kind = Kind::kEnd, .size = sizeof(void*), .spelling = type.spelling, .is_public = true});
  Shape shape = Scalar(input);
  shape.cursor = false;
  if (shape.low < 0 && policy_.nulls && shapes_[pointer].min_count == 0 && usages().Of(input.slot).sign_tested) {
    shape.form = Form::kSigned;
    shape.high = 0;
  } else {
    shape.kind = Kind::kLength;
  }
  return Add(shape);
}

std::vector<Member> ShapeBuilder::Members(std::vector<Input> inputs) {
  std::vector<Bounds> bounds(inputs.size());
  std::vector<bool> cursors(inputs.size());
  std::vector<Pairing> pairings = Pair(inputs, bounds, cursors);
  std::ranges::sort(pairings, {}, &Pairing::pointer);
  std::map<size_t, size_t> leaders;  // For each length, end or follower, its pointer.
  for (const Pairing& pairing : pairings) {
    const size_t leader = leaders.try_emplace(pairing.limit, pairing.pointer).first->second;
    Bounds &own = bounds[pairing.pointer], &shared = bounds[leader];
    own.extent = leader == pairing.pointer ? Extent::kCounted : Extent::kFollower;
    own.certain = pairing.certain;
    if (leader != pairing.pointer) leaders[pairing.pointer] = leader;
    shared.max_count = std::min(shared.max_count, own.max_count);
    if (inputs[pairing.limit].described().kind != Is::kInteger) continue;
    const Shape length = Scalar(inputs[pairing.limit]);
    shared.min_count = std::clamp<Ordinal>(length.low, 0, UINT32_MAX);
    shared.max_count = std::clamp<Ordinal>(length.high, 0, shared.max_count);
    if (shared.min_count > shared.max_count) {
      throw Error("{}: the assumptions contradict each other: `{}` is longer than `{}` may be",
                  spec_.signature().place.text(), inputs[pairing.limit].name, inputs[leader].name);
    }
  }

  std::vector<Member> members;
  std::vector<int32_t> positions(inputs.size(), kNone);
  const std::function<int32_t(size_t)> place = [&](size_t index) {
    if (positions[index] != kNone) return positions[index];
    Input& input = inputs[index];
    input.cursor = cursors[index];
    Member member = input.member;
    if (const auto leader = leaders.find(index); leader != leaders.end()) member.leader = place(leader->second);
    const bool limit = member.leader != kNone && !bounds[index].extent;
    member.shape = limit ? Limit(input, members[member.leader].shape) : Build(input, bounds[index]);
    members.push_back(member);
    return positions[index] = static_cast<int32_t>(members.size() - 1);
  };
  for (size_t index = 0; index < inputs.size(); ++index) place(index);
  return members;
}

uint32_t ShapeBuilder::Global(const Input& input, bool certain) {
  const bool stated = !input.notes.empty();
  return Add({.kind = Kind::kPointer,
              .form = Form::kGlobal,
              .size = sizeof(void*),
              .spelling = "void *@",
              .is_public = true,
              .element = Build(input),
              .nullable = !stated,
              .certain = certain || stated});
}

uint32_t ShapeBuilder::Result(const Unit& unit, TypeId id, bool follows) {
  constexpr uint64_t kLargest = 4096;
  const Type& type = unit.types[id];
  Shape shape{.size = static_cast<uint32_t>(type.size), .spelling = type.spelling};
  if (type.size > kLargest) return Add({.spelling = type.spelling});
  if (type.kind == Is::kReal || (type.kind == Is::kInteger && type.form != Form::kWide))
    return Add(ScalarShape(type, 0, {}));
  if (type.kind == Is::kPointer) {
    shape.kind = Kind::kPointer;
    if (unit.types[type.element].key == "char") shape.extent = Extent::kString;
    const Type& pointee = unit.types[type.element];
    if (follows && (pointee.kind == Is::kReal || pointee.kind == Is::kInteger || pointee.kind == Is::kStruct))
      shape.element = Result(unit, type.element);
  } else if (type.kind == Is::kComplex) {
    const uint32_t half = Result(unit, type.element);
    std::tie(shape.kind, shape.form) = std::pair(Kind::kStruct, Form::kComplex);
    shape.members = {{"real", half, 0}, {"imaginary", half, shape.size / 2}};
  } else if (type.kind == Is::kArray) {
    shape.kind = Kind::kArray;
    shape.element = Result(unit, type.element);
    shape.min_count = shape.max_count = type.count;
  } else if (type.kind == Is::kStruct) {
    shape.kind = Kind::kStruct;
    for (const Type::Field& field : type.fields) {
      if (field.bit_width == 0)
        shape.members.push_back({field.name, Result(unit, field.type), static_cast<uint32_t>(field.bit_offset / 8)});
    }
  } else if (type.kind != Is::kUnion && type.kind != Is::kInteger) {
    shape.size = 0;  // Nothing is kept of it.
  }
  return Add(shape);
}

}  // namespace harnessgen
