// Inputs as a person reads them.
#include <cmath>

#include "harnessgen/spec/glue.h"
#include "harnessgen/spec/values.h"
#include "mutators/doubt.h"

namespace harnessgen {
namespace {

class Shower {
 public:
  Shower(const Model& model, ByteView input, bool whole)
      : codec_(model), sample_(codec_.Parse(input)), most_(whole ? SIZE_MAX : 24) {}

  std::string Members(uint32_t index) {
    std::vector<std::string> parts;
    for (const auto& [member, part] : MembersOf(codec_, sample_, index)) {
      const Shape& shape = codec_.shape(sample_.fields[part]);
      const bool unread =
          index != 0 && (shape.kind == Kind::kZero || (shape.scalar() && shape.low == 0 && shape.high == 0));
      if (unread || (shape.form == Form::kGlobal && !sample_.fresh(part))) continue;
      parts.push_back((member->name.empty() ? "" : member->name + " = ") + Value(part));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
  }

 private:
  std::string Value(uint32_t index) {
    const Field& field = sample_.fields[index];
    const Shape& shape = codec_.shape(field);
    if (shape.kind == Kind::kLength || (shape.form == Form::kSigned && field.count > 0))
      return std::to_string(field.count);
    if (shape.scalar()) return ShowScalar(shape, codec_.Value(sample_, index));
    if (shape.kind == Kind::kZero) return "0";
    if (shape.form == Form::kCall && shape.kind == Kind::kStruct) return shape.spelling + '(' + Members(index) + ')';
    if (shape.form == Form::kContainer || shape.form == Form::kCall || shape.form == Form::kEither)
      return Value(index + 1);
    if (!shape.members.empty() || shape.kind == Kind::kStruct) return '{' + Members(index) + '}';
    if (shape.kind == Kind::kArray) return Elements(index);
    if (field.target == kNone) return "NULL";
    if (shape.kind == Kind::kEnd) return fmt::format("{} + {}", PathOf(codec_, sample_, field.target), field.count);
    if (!sample_.fresh(index)) return PathOf(codec_, sample_, field.target);
    if (shape.form == Form::kCallback) return field.count == 0 ? "a stub" : "a stub that returns " + Elements(index);
    if (shape.form == Form::kHandle) return Handle(index);
    if (shape.form == Form::kStream) return "a file with " + Elements(index);
    if (shape.output) return fmt::format("room for {}", field.count + field.spare);
    if (shape.form == Form::kGlobal) return Value(index + 1);
    return field.count == 1 && shape.max_count == 1 ? '&' + Value(index + 1) : Elements(index);
  }

  std::string Handle(uint32_t index) {
    const std::vector<uint32_t> parts = sample_.parts(index + 1);
    std::string text = Value(parts[0]);
    for (const uint32_t step : parts.size() > 1 ? sample_.parts(parts[1]) : std::vector<uint32_t>())
      text += " then " + Value(step);
    return text;
  }

  std::string Elements(uint32_t index) {
    const Shape& element = codec_.model().shapes[codec_.shape(sample_.fields[index]).element];
    const std::vector<uint32_t> elements = sample_.parts(index);
    const std::optional<std::string> bytes = BytesOf(codec_, sample_, index);
    const bool text = bytes && element.form == Form::kCharacter;
    const size_t shown = std::min(elements.size(), bytes ? std::max(most_, most_ * 2) : most_);
    const std::string rest = shown < elements.size() ? fmt::format(" ... {} in all", elements.size()) : "";
    if (text) return StringLiteral(bytes->substr(0, shown)) + rest;
    std::vector<std::string> parts;
    parts.reserve(shown);
    for (size_t i = 0; i < shown; ++i)
      parts.push_back(bytes ? fmt::format("{:02x}", static_cast<uint8_t>((*bytes)[i])) : Value(elements[i]));
    return fmt::format("{{{}{}}}", fmt::join(parts, bytes ? " " : ", "), rest);
  }

  Codec codec_;
  Sample sample_;
  size_t most_;
};

}  // namespace

std::vector<std::pair<const Member*, uint32_t>> MembersOf(const Codec& codec, const Sample& sample, uint32_t field) {
  const Shape& shape = codec.shape(sample.fields[field]);
  std::vector<std::pair<const Member*, uint32_t>> members;
  for (size_t next = shape.kind == Kind::kUnion ? sample.fields[field].count : 0;
       const uint32_t part : sample.parts(field)) {
    members.emplace_back(&shape.members[next++], part);
  }
  std::ranges::sort(members, {}, [](const auto& x) { return std::pair(x.first->offset, x.first->bit_offset); });
  return members;
}

std::optional<std::string> BytesOf(const Codec& codec, const Sample& sample, uint32_t field) {
  const Shape& element = codec.model().shapes[codec.shape(sample.fields[field]).element];
  if (element.kind != Kind::kInteger || element.size != 1 ||
      (element.form != Form::kPlain && element.form != Form::kCharacter))
    return {};
  std::string bytes;
  for (const uint32_t part : sample.parts(field)) bytes += static_cast<char>(codec.Value(sample, part));
  return bytes;
}

std::string ShowScalar(const Shape& shape, Ordinal value) {
  if (const auto label = std::ranges::find(shape.labels, value, &Label::value); label != shape.labels.end())
    return label->name;
  if (shape.form == Form::kCharacter && value >= ' ' && value <= '~') {
    return fmt::format("'{}{}'", value == '\'' || value == '\\' ? "\\" : "", static_cast<char>(value));
  }
  if (shape.kind != Kind::kReal) return fmt::format("{}", value);
  const long double number = ToNumber(shape, value);
  const std::string text =
      shape.size == 4 ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", static_cast<double>(number));
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string ScalarLiteral(const Shape& shape, Ordinal value) {
  std::string text = ShowScalar(shape, value);
  if (shape.kind == Kind::kReal) {
    if (std::isfinite(ToNumber(shape, value))) return shape.size == 4 ? text + 'f' : text;
    return fmt::format("{}_with_bits({:#x}) /* {} */", shape.width == 4 ? "float" : "double", ToBits(shape, value),
                       text);
  }
  if (!std::isdigit(text.back()) || std::ranges::count(shape.labels, value, &Label::value)) return text;
  // The lowest value of a type is no literal, and a cast keeps C++ from objecting to a narrowing.
  std::string literal = value == INT64_MIN ? "(-9223372036854775807 - 1)" : value > INT64_MAX ? text + 'u' : text;
  if (shape.size == 8 && value < 0 && value > INT64_MIN) literal += 'L';
  return shape.form == Form::kEnum || (shape.form == Form::kCharacter && value > INT8_MAX)
             ? '(' + Declare(shape.spelling) + ')' + literal
             : literal;
}

std::string ShowCall(const std::string& function, const Model& model, ByteView input, bool whole) {
  return function + '(' + Shower(model, input, whole).Members(0) + ')';
}

}  // namespace harnessgen
