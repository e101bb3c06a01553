#include "mutators/model.h"

#include <bit>
#include <charconv>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace harnessgen {
namespace {

constexpr uint32_t kFormat = 1;

// Names each stored field once, for reading and for writing.
template <typename Archive, typename T>
void Fields(Archive& archive, T& x) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Plain, Member>) {
    archive(x.name, x.shape, x.offset, x.bit_offset, x.bit_width, x.leader);
  } else if constexpr (std::is_same_v<Plain, Label>) {
    archive(x.name, x.value);
  } else if constexpr (std::is_same_v<Plain, Shape>) {
    archive(x.kind, x.form, x.size, x.spelling, x.is_public, x.invented);
    if (x.scalar() || x.kind == Kind::kLength)
      archive(x.width, x.is_signed, x.low, x.high, x.least, x.cursor, x.labels);
    if (x.kind == Kind::kStruct || x.kind == Kind::kUnion) archive(x.members);
    if (x.form == Form::kCall) archive(x.stub);
    if (x.kind == Kind::kArray || x.kind == Kind::kPointer) archive(x.element, x.min_count, x.max_count);
    if (x.kind == Kind::kPointer) {
      archive(x.extent, x.pointee, x.stub, x.nullable, x.aliasable, x.closes, x.output, x.written, x.certain,
              x.null_is_certain, x.alias_is_certain, x.may_need_one, x.consumed);
    }
  } else if constexpr (std::is_same_v<Plain, Case>) {
    archive(x.low, x.high);
  } else if constexpr (std::is_same_v<Plain, Site>) {
    archive(x.relation, x.operands, x.purpose, x.loop, x.cases);
  } else if constexpr (std::is_same_v<Plain, Reach>) {
    archive(x.begin, x.end, x.depth);
  } else {
    archive(x.shapes, x.results, x.reach, x.can_fault_unseen, x.integers, x.reals, x.words);
  }
}

template <typename T>
concept List = requires { typename T::value_type; };

// Numbers in decimal, each followed by a space; a string or a list is its length and then its content. The text
// becomes a C string, so a zero byte is written as \0, and a backslash twice.
struct Writer {
  std::string text;

  void operator()(const auto&... values) { (Put(values), ...); }

  template <typename T>
  void Put(const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      Put(value.size());
      for (const char c : value) text += c == '\0' ? "\\0" : std::string(c == '\\' ? 2 : 1, c);
      text += ' ';
    } else if constexpr (List<T>) {
      Put(value.size());
      for (const auto& item : value) Put(item);
    } else if constexpr (std::is_same_v<T, Ordinal>) {
      (*this)(value < 0, static_cast<uint64_t>(value < 0 ? -value : value));
    } else if constexpr (std::is_same_v<T, double>) {
      Put(std::bit_cast<uint64_t>(value));
    } else if constexpr (std::is_class_v<T>) {
      Fields(*this, value);
      if (std::is_same_v<T, Shape> || std::is_same_v<T, Model>) text.back() = '\n';
    } else {
      text += std::to_string(static_cast<int64_t>(value)) + ' ';
    }
  }
};

[[noreturn]] void Refuse() { throw std::runtime_error("the model of a target is damaged, or from a newer harnessgen"); }

struct Reader {
  std::string_view text;

  void operator()(auto&... values) { (Get(values), ...); }

  int64_t Number() {
    int64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || end == text.end()) Refuse();
    text.remove_prefix(end + 1 - text.begin());
    return number;
  }

  char Character() {
    if (text.empty()) Refuse();
    return std::exchange(text, text.substr(1)).front();
  }

  template <typename T>
  void Get(T& value) {
    if constexpr (List<T>) {
      const uint64_t size = Number();
      if (size >= text.size() + !std::is_same_v<T, std::string>) Refuse();
      if constexpr (std::is_same_v<T, std::string>) {
        for (value.clear(); value.size() < size;) {
          const char c = Character();
          value += c != '\\' ? c : Character() == '0' ? '\0' : '\\';
        }
        Character();
      } else {
        value.resize(size);
        for (auto& item : value) Get(item);
      }
    } else if constexpr (std::is_same_v<T, Ordinal>) {
      const int sign = Number() ? -1 : 1;
      value = sign * Ordinal{static_cast<uint64_t>(Number())};
    } else if constexpr (std::is_same_v<T, double>) {
      value = std::bit_cast<double>(Number());
    } else if constexpr (std::is_class_v<T>) {
      Fields(*this, value);
    } else {
      value = static_cast<T>(Number());
    }
  }
};

void Validate(const Model& model) {
  if (model.results >= model.shapes.size() || model.shapes[0].kind != Kind::kStruct) Refuse();
  for (const Shape& shape : model.shapes) {
    if (shape.kind > Kind::kPointer || shape.element >= model.shapes.size()) Refuse();
    if (shape.min_count > shape.max_count || shape.low > shape.high) Refuse();
    if (shape.scalar() && (shape.width == 0 || shape.width > 8)) Refuse();
    if (shape.kind == Kind::kUnion && shape.members.empty()) Refuse();
    for (int32_t index = 0; const Member& member : shape.members) {
      if (member.shape >= model.shapes.size() || member.leader >= index++) Refuse();
    }
  }
}

}  // namespace

void NumberGoals(std::vector<Site>& sites) {
  for (uint32_t next = 0; Site& site : sites) {
    site.first_goal = next;
    next += site.outcomes();
  }
}

std::string WriteSites(const std::vector<Site>& sites) {
  Writer writer;
  writer(sites);
  return writer.text;
}

std::string WriteTarget(const Model& model) {
  Writer writer;
  writer(kFormat, model);
  return writer.text;
}

Model ReadModel(std::string_view target, std::string_view sites) {
  Model model;
  Reader reader{target};
  if (reader.Number() != kFormat) Refuse();
  reader(model);
  Validate(model);
  if (!sites.empty()) Reader{sites}(model.sites);
  NumberGoals(model.sites);
  return model;
}

std::string EncodingSignature(const Model& model) {
  Writer writer;
  for (const Shape& x : std::span(model.shapes).first(model.results ? model.results : model.shapes.size())) {
    const uint32_t element = x.kind == Kind::kZero ? 0 : x.element;
    writer(x.kind, x.width, x.is_signed, x.low, x.high, x.least, element, x.min_count, x.max_count, x.extent,
           x.nullable, x.aliasable, x.closes, x.output, x.roomy());
    for (const Member& member : x.members) writer(member.shape, member.leader);
    if (x.form == Form::kCall) writer(x.spelling);
  }
  return writer.text;
}

}  // namespace harnessgen
