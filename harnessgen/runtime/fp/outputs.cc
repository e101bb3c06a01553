#include "harnessgen/runtime/fp/outputs.h"

#include <unistd.h>

#include <array>
#include <cfloat>

#include "harnessgen/runtime/arguments.h"
#include "harnessgen/runtime/fp/heap.h"
#include "harnessgen/runtime/fp/reported.h"
#include "mutators/doubt.h"

extern "C" const uint8_t __executable_start[], _end[];  // NOLINT(bugprone-reserved-identifier): the linker's names

namespace harnessgen::fp {
namespace {

using runtime::Arguments;

constexpr size_t kLongestText = 1 << 16;

template <typename T>
T Load(const uint8_t* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

bool IsNumber(const Shape& shape) { return shape.scalar() || shape.kind == Kind::kLength; }

Value LoadNumber(const Shape& shape, const uint8_t* at) {
  if (shape.kind == Kind::kReal) {
    const double number = shape.size == 4   ? Load<float>(at)
                          : shape.size == 8 ? Load<double>(at)
                                            : Load<long double>(at);
    return {number, 0, shape.size == 4 ? FLT_EPSILON : DBL_EPSILON};
  }
  const Shape whole = IntegerShape(std::min(shape.size, 8U), shape.is_signed);
  const auto number = static_cast<int64_t>(FromBits(whole, LoadBits(at, whole.width)));
  return {static_cast<double>(number), static_cast<uint64_t>(number)};
}

bool IsZero(const uint8_t* at, size_t size) {
  return std::all_of(at, at + size, [](uint8_t byte) { return byte == 0; });
}

class Reader {
 public:
  Reader(const hg_target& target, const Model& model, Result& result, std::string* names)
      : target_(target), model_(model), result_(result), names_(names) {}

  // Names cost more than all the rest, so they are only made on demand.
  template <typename MakeName>
  void Read(const Shape& shape, const uint8_t* at, MakeName make_name) {
    const size_t length = name_.size();
    if (names_) name_ += make_name();
    Read(shape, at);
    name_.resize(length);
  }

  void ReadText(std::string_view text, std::string_view name) {
    if (names_) name_ = name;
    AddText(text);
    name_.clear();
  }

  void ReadReported(const Reported& reported, bool has_callbacks) {
    if (has_callbacks) {
      if (names_) name_ = "the number of calls to callbacks";
      AddExact(reported.callbacks);
      if (names_) name_ = "the order of calls to callbacks";
      Add({static_cast<double>(reported.sequence % 1'000'000), reported.sequence});
    }
    for (size_t count = 0; const auto& [value, callback] : reported.numbers) {
      if (names_)
        name_ = callback ? "an argument to " + std::string(callback) : "returned number " + std::to_string(++count);
      Add(value);
    }
    name_.clear();
  }

  bool in_returned = false;

 private:
  void Read(const Shape& shape, const uint8_t* at) {
    if (IsNumber(shape)) {
      Add(LoadNumber(shape, at));
    } else if (shape.kind == Kind::kStruct) {
      for (const Member& member : shape.members) ReadMember(member, at);
    } else if (shape.kind == Kind::kUnion && !shape.members.empty()) {
      const Member& first = shape.members.front();
      ReadMember(first, at);
      const uint32_t size = std::min(model_.shapes[first.shape].size, shape.size);
      result_.partial |= !IsZero(at + size, shape.size - size);
    } else if (shape.kind == Kind::kArray) {
      const Shape& element = model_.shapes[shape.element];
      for (uint32_t i = 0; i < shape.min_count; ++i) {
        Read(element, at + size_t{i} * element.size, [&] { return '[' + std::to_string(i) + ']'; });
      }
    } else if (shape.kind == Kind::kPointer || shape.kind == Kind::kEnd) {
      ReadPointer(shape, Load<const uint8_t*>(at));
    } else if (shape.element != 0) {
      Read(model_.shapes[shape.element], at);
    } else {
      result_.partial |= !IsZero(at, shape.size);
    }
  }

  void ReadMember(const Member& member, const uint8_t* at) {
    if (member.bit_width == 0) {
      return Read(model_.shapes[member.shape], at + member.offset,
                  [&] { return member.name.empty() || name_.ends_with('>') ? member.name : '.' + member.name; });
    }
    __uint128_t bits = 0;
    std::memcpy(&bits, at + member.offset, (member.bit_offset + member.bit_width + 7) / 8);
    AddExact(static_cast<int64_t>(bits >> member.bit_offset & ((__uint128_t{1} << member.bit_width) - 1)));
  }

  // Addresses differ between builds, so a pointer counts by the element of an argument that it points to.
  void ReadPointer(const Shape& shape, const uint8_t* pointer) {
    const Arguments::Object* object = Arguments::Get().Find(pointer);
    if (object) {
      const int64_t size = std::max(1U, model_.shapes[object->pointer->element].size);
      return AddExact((object - Arguments::Get().objects().data() + 1) * 1'000'000 + (pointer - object->begin) / size);
    }
    constexpr int kDeepest = 100;
    const Shape& element = model_.shapes[shape.element];
    Block* block = pointer ? FindBlock(pointer) : nullptr;
    AddExact(block ? 1 + (pointer - block->begin) / std::max(1U, element.size) : pointer != nullptr);
    if (!pointer || shape.form == Form::kStream || shape.form == Form::kHandle ||
        (block && (block->read || pointer != block->begin)))
      return;
    if (shape.form == Form::kCallback && pointer == reinterpret_cast<const void*>(target_.stubs[shape.stub])) return;
    if (shape.element == 0 || element.kind == Kind::kZero || shape.form == Form::kCallback || depth_ == kDeepest) {
      result_.partial = true;
      return;
    }
    const std::string name = names_ ? name_ : "";
    if (name.starts_with('*')) name_ = '(' + name + ')';
    ++depth_;
    block ? ReadBlock(shape, *block) : ReadElsewhere(shape, pointer);
    --depth_;
    if (names_) name_ = name;
  }

  void ReadBlock(const Shape& pointer, Block& block) {
    const Shape& element = model_.shapes[pointer.element];
    const size_t count = block.size / std::max(1U, element.size);
    block.read = true;
    result_.partial |= count * element.size != block.size;
    if (pointer.extent == Extent::kString && element.size == 1) {
      const std::string_view text(reinterpret_cast<const char*>(block.begin), block.size);
      return AddText(text.substr(0, text.find_last_not_of('\0') + 1));
    }
    const auto index = [](size_t i) { return '[' + std::to_string(i) + ']'; };
    if (!IsNumber(element)) {
      for (size_t i = 0; i < count; ++i) Read(element, block.begin + i * element.size, [&] { return index(i); });
      return;
    }
    // The same bytes hold more floats than doubles, so every block of numbers is folded into one length.
    std::array<Value, 64> sums{};
    for (size_t i = 0; i < count; ++i) {
      const Value value = LoadNumber(element, block.begin + i * element.size);
      Value& sum = sums[i % sums.size()];
      sum.number += value.number;
      sum.exact += value.exact * (2 * (i / sums.size()) + 1);
    }
    for (size_t i = 0; i < sums.size(); ++i) {
      sums[i].epsilon = element.kind != Kind::kReal ? 0 : element.size == 4 ? FLT_EPSILON : DBL_EPSILON;
      result_.Add(sums[i]);
      if (names_) *names_ += name_ + index(i) + (i + sums.size() < count ? " with every 64th after it\n" : "\n");
    }
  }

  // Nothing says how many elements there are, or unless it was returned that the pointer is still valid.
  void ReadElsewhere(const Shape& shape, const uint8_t* pointer) {
    const bool valid = (in_returned && depth_ == 1) || (pointer >= __executable_start && pointer < _end);
    const auto* text = reinterpret_cast<const char*>(pointer);
    if (valid && shape.extent == Extent::kString) return AddText({text, strnlen(text, kLongestText)});
    result_.partial = true;
    if (valid && depth_ == 1) Read(model_.shapes[shape.element], pointer, [] { return "[0]"; });
  }

  void AddText(std::string_view text) {
    result_.partial |= text.size() >= kLongestText;
    for (size_t added = result_.AddText(text); added > 0; --added) Name();
  }
  void AddExact(int64_t value) {
    result_.AddExact(value);
    Name();
  }
  void Add(const Value& value) {
    result_.Add(value);
    Name();
  }
  void Name() {
    if (names_) *names_ += name_ + '\n';
  }

  const hg_target& target_;
  const Model& model_;
  Result& result_;
  std::string* names_;
  std::string name_;
  int depth_ = 0;  // Of pointers that were followed.
};

}  // namespace

void ReadOutputs(const hg_target& target, Codec& codec, ByteView input, const uint8_t* results, Result& result,
                 std::string* names) {
  const Model& model = codec.model();
  const Reported& reported = TheReported();
  Reader reader(target, model, result, names);
  result.threw = !reported.exception.empty();
  if (result.threw) reader.ReadText(reported.exception, "the exception");
  reader.in_returned = true;
  for (const Member& member : model.shapes[model.results].members) {
    if (!result.threw) reader.Read(model.shapes[member.shape], results + member.offset, [&] { return member.name; });
    reader.in_returned = false;
  }
  reader.ReadReported(reported, target.stubs[0] != nullptr);
  const Sample sample = names ? codec.Parse(input) : Sample();
  const std::span<const Arguments::Object> objects = Arguments::Get().objects();
  for (size_t index = 0; index < objects.size(); ++index) {
    const Arguments::Object& object = objects[index];
    const Shape& element = model.shapes[object.pointer->element];
    if (object.freed || object.pointer->form == Form::kHandle || element.size == 0) continue;
    for (size_t i = 0; i < object.size / element.size; ++i) {
      reader.Read(element, object.begin + i * element.size, [&] {
        const std::string path = index < sample.objects.size() ? PathOf(codec, sample, sample.objects[index]) : "";
        if (object.size > element.size) return path + '[' + std::to_string(i) + ']';
        return element.kind == Kind::kStruct ? path + "->" : '*' + path;
      });
    }
  }
  for (FILE* stream : Arguments::Get().streams()) {
    static std::array<char, kLongestText> text;
    std::fflush(stream);
    const ssize_t size = pread(fileno(stream), text.data(), text.size(), 0);
    reader.ReadText({text.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))}, "the text of a stream");
  }
  result.partial |= reported.partial || LostBlocks();
}

}  // namespace harnessgen::fp
