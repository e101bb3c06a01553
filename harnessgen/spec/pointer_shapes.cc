// The part of ShapeBuilder that decides what a pointer points to.
#include <re2/re2.h>

#include "harnessgen/spec/shape_builder.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen {
namespace {

using Note = Annotation::Kind;
using Is = Type::Kind;

constexpr uint32_t kMostElements = 65535;  // A count takes two bytes.

bool IsNumber(const Type& type) { return type.kind == Is::kInteger || type.kind == Is::kReal; }

bool CanMake(const Type& type) {
  return IsNumber(type) || type.kind == Is::kComplex || type.kind == Is::kStruct || type.kind == Is::kUnion ||
         type.kind == Is::kPointer || (type.kind == Is::kArray && type.count > 0);
}

// The allocator's function that a callback of this name and type stands for, if any.
std::string AllocatorFor(const std::string& name, const Type& function, const std::vector<Type>& types) {
  std::string signature;
  for (const TypeId id : function.parameters)
    signature += types[id].key == "void *" ? 'p' : types[id].kind == Is::kInteger ? 'n' : '?';
  if (types[function.element].key == "void *") {
    return signature == "n" ? "malloc" : signature == "nn" ? "calloc" : signature == "pn" ? "realloc" : "";
  }
  static const RE2 kFrees("(?i)free|dealloc");
  return signature == "p" && types[function.element].kind == Is::kVoid && RE2::PartialMatch(name, kFrees) ? "free" : "";
}

}  // namespace

uint32_t ShapeBuilder::MostElements(const Type& element) const {
  const uint64_t size = std::max<uint64_t>(element.size, 1);
  const uint64_t usual = size == 1 ? 4096 : IsNumber(element) ? 1024 : 64;
  const uint64_t wanted = IsNumber(element) || size == 1 ? std::max<uint64_t>(usual, largest_constant_ + 2) : usual;
  return std::clamp<uint64_t>(kMaxInput / 2 / size, 1, std::min<uint64_t>(wanted, kMostElements));
}

// Raw bytes, or the characters of a string, which are never zero.
uint32_t ShapeBuilder::Bytes(const Input& element, bool text) {
  const Type& type = element.described();
  Shape shape = IntegerShape(text ? std::max<uint64_t>(type.size, 1) : 1, false);
  shape.spelling = type.kind == Is::kInteger && (text || type.size == 1) ? type.spelling : "unsigned char @";
  shape.is_public = element.is_public;
  if (text) {
    shape.form = Form::kCharacter;
    shape.low = 1;
    shape.high = std::min<Ordinal>(shape.high, 0x10ffff);
  }
  return Add(shape);
}

uint32_t ShapeBuilder::Callback(const Input& input, Shape shape) {
  constexpr uint32_t kMostResults = 16;
  const std::vector<Type>& types = input.unit->types;
  const Type &function = types[input.described().element], &result = types[function.element];
  const bool visible = input.unit == spec_.unit || frame_.function != spec_.definition;
  if (!visible || (result.kind != Is::kVoid && !CanMake(result))) return Zero(input, true);
  shape.form = Form::kCallback;
  shape.stub = spec_.stubs.size();
  shape.certain = true;
  spec_.stubs.push_back({input.unit, input.described().element, AllocatorFor(input.name, function, types)});
  Input returned = input.Step("*", function.element, input.slot + '*');
  returned.whole = true;
  if (IsNumber(result)) {
    shape.element = Build(returned);
    shape.extent = Extent::kCounted;
    shape.max_count = kMostResults;
  } else {
    shape.element = Add({.size = 1});
    shape.min_count = shape.max_count = 0;
  }
  // A stub keeps none of the promises that a real function would, such as to order its arguments.
  shape.invented = spec_.stubs[shape.stub].library_function.empty() && result.kind != Is::kVoid && !IsNumber(result);
  return Add(shape);
}

void ShapeBuilder::SetNullity(const Input& input, const Bounds& bounds, bool recursive, Shape& shape) {
  if (input.described().kind == Is::kReference) return;
  const Usage& usage = usages().Of(input.slot);
  const bool stated = input.Find(Note::kNullable),
             forbidden = input.Find(Note::kNotNull) || input.Find(Note::kArray) || input.Find(Note::kString);
  const bool tested = usage.tested && !usage.required && bounds.extent != Extent::kFollower && bounds.min_count == 0;
  shape.nullable = stated || (!forbidden && ((tested && policy_.nulls) || (recursive && (tested || input.whole))));
  shape.null_is_certain = stated || (input.is_parameter ? usage.provides_for_null : recursive && tested);
  shape.closes = recursive && !shape.nullable;
  shape.alias_is_certain = !usage.compared.empty() && input.is_parameter;
  const bool described = std::ranges::any_of(
      input.notes, [&](const Annotation* x) { return x->path.size() > input.depth || x->kind == Note::kArray; });
  shape.aliasable = policy_.nulls && !described && !bounds.extent && (!usage.compared.empty() || bounds.may_alias);
}

void ShapeBuilder::SetExtent(const Input& input, const Type& pointee, const Bounds& bounds, Shape& shape) {
  const Usage& usage = usages().Of(input.slot);
  const Annotation *array = input.Find(Note::kArray), *string = input.Find(Note::kString);
  const bool unseen = !frame_.function, characters = pointee.form == Form::kCharacter && pointee.kind == Is::kInteger;
  const bool zero_tested = usages().Of(input.slot + '*').zero_tested, only_written = usage.writes && !usage.reads;
  const bool flexible = !pointee.fields.empty() && input.unit->types[pointee.fields.back().type].kind == Is::kArray &&
                        input.unit->types[pointee.fields.back().type].count <= 1;
  const uint32_t most = MostElements(pointee);
  const auto set = [&](Extent extent, uint64_t least, uint64_t longest, bool certain) {
    if (longest > kMostElements ||
        (!shape.output && longest * std::max<uint64_t>(pointee.size, 1) > kMaxInput - 1024)) {
      throw Unsupported{fmt::format("`{}` is longer than the limit of {} elements or {} bytes", input.name,
                                    kMostElements, kMaxInput - 1024)};
    }
    std::tie(shape.extent, shape.min_count, shape.max_count, shape.certain) =
        std::tuple(extent, least, longest, certain);
  };
  if (bounds.extent) {
    const uint32_t longest = array ? bounds.max_count : std::min(bounds.max_count, std::max(most, bounds.min_count));
    set(*bounds.extent, bounds.min_count, longest, bounds.certain);
    shape.may_need_one = !array && !bounds.stated;
  } else if (array || input.declared_count > 0) {
    const uint64_t count = array ? array->longest : input.declared_count;
    set(Extent::kFixed, count, count, true);
  } else if (string) {
    set(Extent::kString, 0, string->longest, true);
  } else if (input.described().kind == Is::kReference) {  // NOLINT(bugprone-branch-clone): before any guess
    set(Extent::kFixed, 1, 1, false);
  } else if ((characters && !only_written && (usage.moved || usage.escapes || usage.reads || unseen || input.whole)) ||
             (usage.string && pointee.size <= 1)) {
    const bool promised = usage.string || (characters && zero_tested && usage.highest_index == 0);
    set(Extent::kString, 0, most, promised && input.is_parameter && !usage.writes && !bounds.indexed && !usage.strided);
    shape.may_need_one = spec_.has_callers && !spec_.named && (!usage.string || usage.highest_index > 0);
  } else if (usage.moved || flexible || pointee.kind == Is::kVoid ||
             ((usage.escapes || usage.recast || unseen) && IsNumber(pointee))) {
    set(Extent::kGuessed, std::clamp<int64_t>(usage.highest_index + 1, 1, most), most, false);
  } else {
    set(Extent::kFixed, 1, 1, false);
  }
}

uint32_t ShapeBuilder::Pointer(const Input& input, const Bounds& bounds) {
  const Type& type = input.described();
  const std::vector<Type>& types = input.unit->types;
  const Usage& usage = usages().Of(input.slot);
  const Annotation *null = input.Find(Note::kNull), *not_null = input.Find(Note::kNotNull);
  if (null && not_null) {
    throw Error("{}: the assumptions contradict each other: `{}` is both null and not null", null->place.text(),
                input.name);
  }
  if (null || input.unread) return Zero(input, false);
  // Lengths of void * count bytes. Otherwise it points to what the code casts it to.
  const bool recast = types[type.element].kind == Is::kVoid && !bounds.extent && !input.Find(Note::kArray) &&
                      input.unit == spec_.unit && frame_.function == spec_.definition && usage.cast &&
                      CanMake(types[*usage.cast]);
  Input element = input.Step("*", recast ? *usage.cast : type.element, input.slot + '*');
  element.whole |= usage.escapes || (usage.recast && !recast);
  const Type& pointee = element.described();
  if (pointee.kind == Is::kContainer && type.kind == Is::kReference && input.is_parameter) return Container(element);

  Shape shape{.kind = Kind::kPointer, .size = sizeof(void*), .spelling = type.spelling, .is_public = true};
  if (type.kind == Is::kReference) shape.spelling = Declare(pointee.spelling, "*@");
  shape.pointee = pointees_.try_emplace(pointee.key, pointees_.size() + 1).first->second;
  SetNullity(input, bounds, open_.contains(pointee.key) && element.notes.empty(), shape);
  if (pointee.kind == Is::kFunction) {
    shape.aliasable = false;
    return Callback(input, shape);
  }
  // A field or an element is made field by field if it can be, as the struct that has it is.
  const bool own = input.is_parameter || (input.depth == 2 && input.slot.ends_with('*')) || !CanMake(pointee);
  const bool described = std::ranges::any_of(
      input.notes, [&](const Annotation* x) { return x->path.size() > input.depth || x->kind == Note::kArray; });
  const Lifecycle* lifecycle = lifecycles_ && own && !input.by_fields && !described && !bounds.extent && !recast
                                   ? lifecycles_->Of(pointee)
                                   : nullptr;
  if (lifecycle) return Handle(input, *lifecycle, shape);
  if (pointee.kind == Is::kStream) {
    std::tie(shape.form, shape.extent, shape.min_count, shape.max_count) =
        std::tuple(Form::kStream, Extent::kCounted, 0, 4096);
    shape.certain = true;
    shape.aliasable = false;
    shape.element = Bytes(element, false);
    return Add(shape);
  }
  if (!CanMake(pointee) && pointee.kind != Is::kVoid) {
    const bool untouched = type.kind == Is::kPointer &&
                           !(input.position && frame_.function && frame_.function->role == Function::Role::kMethod) &&
                           frame_.function && !usage.reads && !usage.writes && !usage.escapes && !usage.recast &&
                           !usage.freed;
    return Zero(input, !untouched);
  }
  const bool plain = IsNumber(pointee) || pointee.kind == Is::kVoid;
  shape.output = input.Find(Note::kOutput) ||
                 (plain && !policy_.every_field && usage.writes && !usage.reads && element.notes.empty());
  shape.written = !type.to_const && (usage.writes || shape.output || !frame_.function);
  SetExtent(input, pointee, bounds, shape);
  if (shape.extent == Extent::kString && !input.Find(Note::kOutput)) shape.output = false;
  shape.element = shape.extent == Extent::kString || pointee.kind == Is::kVoid
                      ? Bytes(element, shape.extent == Extent::kString)
                      : Build(element);
  return Add(shape);
}

}  // namespace harnessgen
