#include "harnessgen/runtime/fp/outputs.h"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cfloat>

#include "harnessgen/runtime/arguments.h"
#include "mutators/doubt.h"

namespace harnessgen::fp {
namespace {

using runtime::Arguments;

struct Watched {
  long double number;
  int bytes;
};
std::vector<Watched> watched;

template <typename T>
T Load(const uint8_t* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

class Reader {
 public:
  Reader(const Model& model, Result& result, std::string* names) : model_(model), result_(result), names_(names) {}

  // Names cost more than all the rest, so they are only made on demand.
  template <typename MakeName>
  void Read(const Shape& shape, const uint8_t* at, MakeName make_name) {
    const size_t length = name_.size();
    if (names_) name_ += make_name();
    Read(shape, at);
    name_.resize(length);
  }

  void ReadWatched() {
    for (const auto& [number, bytes] : watched) {
      if (names_) name_ = "returned number " + std::to_string(++count_);
      result_.partial |= bytes < 0;
      if (bytes == 0) AddExact(static_cast<int64_t>(number));
      if (bytes > 0) Add({static_cast<double>(number), 0, bytes == 4 ? FLT_EPSILON : DBL_EPSILON});
    }
    name_.clear();
  }

  bool in_arguments = false;

 private:
  void Read(const Shape& shape, const uint8_t* at) {
    if (shape.kind == Kind::kReal) {
      const double number = shape.size == 4   ? Load<float>(at)
                            : shape.size == 8 ? Load<double>(at)
                                              : Load<long double>(at);
      Add({number, 0, shape.size == 4 ? FLT_EPSILON : DBL_EPSILON});
    } else if (shape.kind == Kind::kInteger || shape.kind == Kind::kLength) {
      const Shape whole = IntegerShape(std::min(shape.size, 8U), shape.is_signed);
      AddExact(static_cast<int64_t>(FromBits(whole, LoadBits(at, whole.width))));
    } else if (shape.kind == Kind::kStruct) {
      for (const Member& member : shape.members) ReadMember(member, at);
    } else if (shape.kind == Kind::kUnion && !shape.members.empty()) {
      ReadMember(shape.members.front(), at);
    } else if (shape.kind == Kind::kArray) {
      const Shape& element = model_.shapes[shape.element];
      for (uint32_t i = 0; i < shape.min_count; ++i) {
        Read(element, at + size_t{i} * element.size, [&] { return '[' + std::to_string(i) + ']'; });
      }
    } else if (shape.kind == Kind::kPointer) {
      ReadPointer(shape, Load<const uint8_t*>(at));
    } else if (shape.size > 0 && !in_arguments) {
      result_.partial = true;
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
    constexpr size_t kLongestText = 256;
    const Arguments::Object* object = Arguments::Get().Find(pointer);
    if (object) {
      const int64_t size = std::max(1U, model_.shapes[object->pointer->element].size);
      return AddExact((object - Arguments::Get().objects().data() + 1) * 1'000'000 + (pointer - object->begin) / size);
    }
    if (!pointer || shape.extent != Extent::kString) {
      AddExact(pointer != nullptr);
      // Nothing says how many elements a returned pointer has, so only the first is read.
      if (!pointer || in_arguments) return;
      result_.partial = true;
      if (shape.element != 0) Read(model_.shapes[shape.element], pointer, [] { return "[0]"; });
      return;
    }
    const auto* text = reinterpret_cast<const char*>(pointer);
    for (size_t added = result_.AddText({text, strnlen(text, kLongestText)}); added > 0; --added) Name();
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

  const Model& model_;
  Result& result_;
  std::string* names_;
  std::string name_;
  size_t count_ = 0;
};

}  // namespace

void ReadOutputs(Codec& codec, ByteView input, const uint8_t* results, Result& result, std::string* names) {
  const Model& model = codec.model();
  Reader reader(model, result, names);
  for (const Member& member : model.shapes[model.results].members) {
    reader.Read(model.shapes[member.shape], results + member.offset, [&] { return member.name; });
  }
  reader.ReadWatched();
  reader.in_arguments = true;
  const Sample sample = names ? codec.Parse(input) : Sample();
  const std::span<const Arguments::Object> objects = Arguments::Get().objects();
  for (size_t index = 0; index < objects.size(); ++index) {
    const Arguments::Object& object = objects[index];
    const Shape& element = model.shapes[object.pointer->element];
    if (object.freed || element.size == 0) continue;
    for (size_t i = 0; i < object.size / element.size; ++i) {
      reader.Read(element, object.begin + i * element.size, [&] {
        const std::string path = index < sample.objects.size() ? PathOf(codec, sample, sample.objects[index]) : "";
        if (object.size > element.size) return path + '[' + std::to_string(i) + ']';
        return element.kind == Kind::kStruct ? path + "->" : '*' + path;
      });
    }
  }
}

void ForgetWatched() { watched.clear(); }

std::string_view TakePrinted() {
  static std::array<char, 1 << 16> text;
  [[maybe_unused]] static const bool redirected = [] {
    const int file = memfd_create("printed", 0);
    return dup2(file, STDOUT_FILENO) >= 0 && close(file) == 0;
  }();
  std::fflush(stdout);
  const off_t size = lseek(STDOUT_FILENO, 0, SEEK_CUR);
  if (size <= 0) return {};
  lseek(STDOUT_FILENO, 0, SEEK_SET);
  const ssize_t got = pread(STDOUT_FILENO, text.data(), std::min<size_t>(size, text.size()), 0);
  return {text.data(), static_cast<size_t>(std::max<ssize_t>(got, 0))};
}

}  // namespace harnessgen::fp

extern "C" void hg_fp_output(long double number, int bytes) { harnessgen::fp::watched.push_back({number, bytes}); }
