#include "mutators/doubt.h"

namespace harnessgen {
namespace {

uint32_t PositionInParent(const Sample& sample, uint32_t field) {
  uint32_t position = 0;
  for (uint32_t sibling = sample.fields[field].parent + 1; sibling != field; sibling = sample.fields[sibling].next)
    ++position;
  return position;
}

bool PointsToOne(const Shape& shape) { return shape.kind == Kind::kPointer && shape.max_count == 1; }

const char* DoubtAbout(const Codec& codec, const Sample& sample, uint32_t index) {
  const Field& field = sample.fields[index];
  const Shape& shape = codec.shape(field);
  if (shape.form == Form::kEnum && shape.scalar() &&
      !std::ranges::count(shape.labels, codec.Value(sample, index), &Label::value)) {
    return " is none of its enumerators";
  }
  if (shape.cursor && shape.scalar() && codec.Value(sample, index) != 0)
    return " is an index that its struct may not allow";
  if (shape.form == Form::kEither && field.count > 0) return " is made field by field, and not by its library";
  if (shape.invented) return " is only a stand-in";
  if (shape.kind != Kind::kPointer) return nullptr;
  if (shape.form == Form::kHandle && sample.fresh(index)) {
    // Where there are several constructors, there tend to be several kinds of object, each with its own functions.
    const std::vector<uint32_t> parts = sample.parts(index + 1);
    const bool changed = parts.size() > 1 && sample.fields[parts[1]].count > 0;
    if (codec.shape(sample.fields[parts[0]]).members.size() == 1) return nullptr;
    if (changed) return " is changed by calls that may not suit it";
    const auto alike = [&](const Field& part) {
      return codec.shape(part).form == Form::kHandle && codec.shape(part).pointee == shape.pointee &&
             part.target != kNone;
    };
    return std::any_of(&field + 1, sample.fields.data() + field.next, alike)
               ? " is made from others that may not suit that call"
               : nullptr;
  }
  if (shape.form == Form::kGlobal)
    return sample.fresh(index) && !shape.certain ? " has a value that the program may never give it" : nullptr;
  if (field.target == kNone) return shape.null_is_certain ? nullptr : " is null";
  if (sample.fresh(index)) {
    if (field.spare > 0 && !codec.model().shapes[shape.element].scalar())
      return " has more elements than its length says";
    return field.count == 0 && shape.may_need_one ? " is empty" : nullptr;
  }
  if (index < sample.fields[field.target].next) return " points back to an object that leads to it";
  return shape.alias_is_certain ? nullptr : " is the same as another pointer";
}

}  // namespace

std::string Doubt(const Codec& codec, const Sample& sample) {
  for (uint32_t field = 0; field < sample.fields.size(); ++field) {
    if (const char* doubt = DoubtAbout(codec, sample, field)) return PathOf(codec, sample, field) + doubt;
  }
  return "";
}

std::string PathOf(const Codec& codec, const Sample& sample, uint32_t index) {
  const int32_t parent = sample.fields[index].parent;
  if (parent == kNone) return "";
  const Shape& outer = codec.shape(sample.fields[parent]);
  std::string path = PathOf(codec, sample, parent);
  if (outer.form == Form::kGlobal) return path;
  if (outer.form == Form::kHandle || outer.form == Form::kEither) return path;
  if (outer.form == Form::kCall && outer.kind == Kind::kStruct)
    return outer.members[PositionInParent(sample, index)].name + " of " + outer.spelling;
  const std::string operand = path.starts_with('*') ? '(' + path + ')' : path;
  if (PointsToOne(outer)) return '*' + path;
  if (outer.members.empty()) return operand + '[' + std::to_string(PositionInParent(sample, index)) + ']';
  const std::string& name =
      outer.members[outer.kind == Kind::kUnion ? sample.fields[parent].count : PositionInParent(sample, index)].name;
  if (name.empty() || path.empty()) return path + name;
  return path.starts_with('*') && !path.starts_with("**") ? path.substr(1) + "->" + name : operand + '.' + name;
}

}  // namespace harnessgen
