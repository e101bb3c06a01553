#include "mutators/codec.h"

#include <algorithm>
#include <utility>

namespace harnessgen {

// One pass over an input. It either stores the values in memory or lists them in a sample.
template <bool kStores>
class Codec::Walk {
 public:
  Walk(Codec& codec, ByteView input, Storage* storage, Sample* sample)
      : shapes_(codec.model_.shapes),
        objects_(codec.objects_),
        leaders_(codec.leaders_),
        input_(input),
        storage_(storage),
        sample_(sample) {
    objects_.clear();
    leaders_.clear();
  }

  // Decodes one value to `at`, and returns what it points to.
  Object Value(uint32_t index, uint8_t* at, const Object& leader) {
    const Shape& shape = shapes_[index];
    const int32_t outer = Open(index);
    Object object;
    switch (shape.kind) {
      case Kind::kZero:
        break;
      case Kind::kInteger:
      case Kind::kReal:
        Scalar(shape, at);
        if (shape.form != Form::kSigned || leader.count == 0) break;
        [[fallthrough]];
      case Kind::kLength:
        Note(&Field::count, leader.count);
        if (kStores) StoreBits(at, shape.size, leader.count);
        break;
      case Kind::kEnd:
        Note(&Field::count, leader.count);
        Note(&Field::target, leader.field);
        if (kStores) StoreBits(at, sizeof(void*), reinterpret_cast<uintptr_t>(leader.address) + leader.bytes);
        break;
      case Kind::kStruct:
        if (kStores && shape.form == Form::kCall) StoreBits(at, sizeof shape.stub, shape.stub);
        Struct(shape, at);
        break;
      case Kind::kUnion: {
        const uint32_t chosen = Count(1, 0, Exhausted() ? 0 : shape.members.size() - 1);
        Note(&Field::count, chosen);
        Part(shape.members[chosen], at, {});
        break;
      }
      case Kind::kArray:
        Note(&Field::count, shape.min_count);
        Elements(shape.element, shape.min_count, at, {});
        break;
      case Kind::kPointer:
        object = Pointer(shape, leader);
        if (kStores) StoreBits(at, sizeof(void*), reinterpret_cast<uintptr_t>(object.address));
        break;
    }
    Close(outer);
    return object;
  }

 private:
  int32_t Open(uint32_t shape) {
    if constexpr (kStores) return kNone;
    const auto begin = static_cast<uint32_t>(sample_->bytes.size());
    const uint32_t index = sample_->fields.size();
    Field& field = sample_->fields.emplace_back();  // Filled in place, since copying a fresh one stalls.
    field.shape = shape;
    field.begin = field.body = begin;
    field.parent = current_;
    const Shape& opened = shapes_[shape];
    if (opened.scalar() && opened.low != opened.high) sample_->scalars.push_back(index);
    if (opened.kind == Kind::kUnion || opened.tagged() || opened.counted()) sample_->joints.push_back(index);
    return std::exchange(current_, index);
  }

  void Close(int32_t outer) {
    if constexpr (kStores) return;
    Note(&Field::end, sample_->bytes.size());
    Note(&Field::next, sample_->fields.size());
    current_ = outer;
  }

  template <typename T>
  void Note(T Field::* part, size_t value) {
    if constexpr (!kStores) sample_->fields[current_].*part = static_cast<T>(value);
  }

  uint64_t Read(unsigned width) {
    uint64_t bits = 0;
    if (width <= input_.size()) {
      bits = LoadBits(input_.data(), width);
    } else {
      for (size_t i = 0; i < input_.size(); ++i) bits |= uint64_t{input_[i]} << (8 * i);
    }
    Skip(width);
    return bits;
  }

  void Skip(size_t bytes) { input_ = input_.subspan(std::min(bytes, input_.size())); }

  void Write(unsigned width, uint64_t bits) {
    if constexpr (!kStores) {
      for (unsigned i = 0; i < width; ++i) sample_->bytes.push_back(bits >> (8 * i));
    }
  }

  uint32_t Count(unsigned width, uint32_t low, uint32_t high) {
    uint32_t count = Read(width);
    if (count < low || count > high) count = low + count % (high - low + 1);
    Write(width, count);
    return count;
  }

  void Scalar(const Shape& shape, uint8_t* at) {
    Ordinal value = FromBits(shape, Read(shape.width));
    if (!Allows(shape, value)) value = Fold(shape, value);
    Write(shape.width, ToBits(shape, value));
    if constexpr (!kStores) return;
    if (shape.size == shape.width) return StoreBits(at, shape.width, ToBits(shape, value));
    const long double number = ToNumber(shape, value);
    if (shape.size == sizeof(double)) return StoreBits(at, 8, std::bit_cast<uint64_t>(static_cast<double>(number)));
    if (shape.size == 2) return StoreBits(at, 2, std::bit_cast<uint16_t>(static_cast<_Float16>(number)));
    const __float128 quad = number;
    std::memcpy(at, shape.form == Form::kWide ? static_cast<const void*>(&quad) : &number, sizeof number);
  }

  void Struct(const Shape& shape, uint8_t* at) {
    const size_t base = leaders_.size();
    for (const Member& member : shape.members) {
      const Object leader = member.leader == kNone ? Object{} : leaders_[base + member.leader];
      const Object object = Part(member, at, leader);
      leaders_.push_back(object);
    }
    leaders_.resize(base);
  }

  Object Part(const Member& member, uint8_t* at, const Object& leader) {
    if (!kStores || member.bit_width == 0) return Value(member.shape, kStores ? at + member.offset : at, leader);
    uint64_t bits = 0;
    Value(member.shape, reinterpret_cast<uint8_t*>(&bits), leader);
    for (unsigned i = 0, bit = member.bit_offset; i < member.bit_width; ++i, ++bit) {
      at[member.offset + bit / 8] |= (bits >> i & 1) << bit % 8;
    }
    return {};
  }

  void Elements(uint32_t index, uint32_t count, uint8_t* at, const Object& leader) {
    const Shape& element = shapes_[index];
    if (kStores && element.scalar() && element.size == element.width && count > 1) {
      const size_t bytes = size_t{count} * element.size;
      if (AllowsEverything(element)) {
        std::memcpy(at, input_.data(), std::min(bytes, input_.size()));
        return Skip(bytes);
      }
      if (element.size == 1 && element.low == 1 && element.high == 255 && bytes <= input_.size()) {
        std::ranges::transform(input_.first(bytes), at, [](uint8_t c) -> uint8_t { return c ? c : 255; });  // As Fold.
        return Skip(bytes);
      }
    }
    for (size_t i = 0; i < count; ++i) Value(index, kStores ? at + i * element.size : at, leader);
  }

  // The earlier object that a tag selects, if any. Writes the tag in its canonical form.
  const Object* Choose(const Shape& shape, bool exhausted) {
    static constexpr Object kNull;
    const uint8_t read = Read(1), tag = exhausted ? kNullTag : read;
    const auto fits = [&](const Object& object) {
      return object.pointee == shape.pointee && object.count > 0 && !(shape.form == Form::kHandle && object.open);
    };
    const size_t choices = shape.aliasable ? std::min<size_t>(std::ranges::count_if(objects_, fits), 128) : 0;
    Note(&Field::choices, choices);
    const Object* chosen = nullptr;
    if (tag >= kAliasTag && choices > 0) {
      size_t wanted = (tag - kAliasTag) % choices;
      Write(1, kAliasTag + wanted);
      return &*std::ranges::find_if(objects_, [&](const Object& object) { return fits(object) && wanted-- == 0; });
    }
    if (tag == kNullTag && shape.nullable) {
      chosen = &kNull;
    } else if (tag == kNullTag && shape.closes) {
      const auto outer =
          std::ranges::find_if(objects_, [&](const Object& object) { return fits(object) && object.open; });
      if (outer != objects_.end()) chosen = &*outer;
    }
    Write(1, chosen ? kNullTag : kFreshTag);
    return chosen;
  }

  bool Exhausted() const { return depth_ >= kMaxDepth || objects_.size() >= kMaxObjects || bytes_ >= kMaxStorage; }

  // No more numbers than the input has left after the count, so that a short input is quick whatever its bytes are.
  uint32_t MostPresent(const Shape& pointer) const {
    const Shape& element = shapes_[pointer.element];
    if (pointer.output || !element.scalar()) return pointer.max_count;
    const size_t left = (std::max<size_t>(input_.size(), 2) - 2) / element.width;
    return std::clamp<size_t>(left, pointer.min_count, pointer.max_count);
  }

  Object Pointer(const Shape& shape, const Object& leader) {
    const bool exhausted = Exhausted();
    if (const Object* chosen = shape.tagged() ? Choose(shape, exhausted) : nullptr) {
      Note(&Field::target, chosen->field);
      return *chosen;
    }
    uint32_t count = shape.min_count, present = count;
    if (shape.extent == Extent::kFollower) {
      count = leader.count;
      present = Read(2);
      Write(2, count);
    } else if (shape.counted()) {
      count = present = Count(2, shape.min_count, exhausted ? shape.min_count : MostPresent(shape));
    }
    const uint32_t spare = shape.roomy() ? Count(2, 0, shape.max_count) : 0;
    const uint32_t bytes = (count + spare + (shape.extent == Extent::kString)) * shapes_[shape.element].size;
    Object object{.count = count,
                  .bytes = count * shapes_[shape.element].size,
                  .pointee = shape.pointee,
                  .field = current_,
                  .open = true};
    bytes_ += bytes;
    if constexpr (kStores) {
      object.address = storage_->Allocate(shape, bytes);
    } else {
      sample_->objects.push_back(current_);
      Note(&Field::body, sample_->bytes.size());
    }
    Note(&Field::count, count);
    Note(&Field::spare, spare);
    Note(&Field::target, current_);

    const size_t index = objects_.size();
    objects_.push_back(object);
    if (!shape.output) {
      ++depth_;
      Content(shape.element, count, present, object.address, leader);
      --depth_;
    }
    objects_[index].open = false;
    if (kStores && (shape.form == Form::kCallback || shape.form == Form::kStream || shape.form == Form::kHandle)) {
      objects_[index].address = object.address = static_cast<uint8_t*>(storage_->Wrap(shape, object.address, count));
    }
    return object;
  }

  // A follower's bytes hold `present` elements, which is not `count` just after its leader was resized.
  void Content(uint32_t element, uint32_t count, uint32_t present, uint8_t* at, const Object& leader) {
    const uint32_t shared = std::min(count, present);
    Elements(element, shared, at, leader);
    if (present > count) return Skip(size_t{present - count} * FlatWidth(element));
    const ByteView rest = std::exchange(input_, {});
    Elements(element, count - shared, kStores ? at + size_t{shared} * shapes_[element].size : at, leader);
    input_ = rest;
  }

  // The bytes that a value takes in an input, not counting what its pointers and unions choose.
  size_t FlatWidth(uint32_t index) const {
    const Shape& shape = shapes_[index];
    if (shape.kind == Kind::kArray) return shape.min_count * FlatWidth(shape.element);
    size_t width = shape.scalar() ? shape.width : 0;
    if (shape.kind == Kind::kStruct) {
      for (const Member& member : shape.members) width += FlatWidth(member.shape);
    }
    return width;
  }

  const std::vector<Shape>& shapes_;
  std::vector<Object>&objects_, &leaders_;
  ByteView input_;
  Storage* storage_;
  Sample* sample_;
  int32_t current_ = kNone;
  uint32_t depth_ = 0;
  size_t bytes_ = 0;
};

void Codec::Parse(ByteView input, Sample& sample) {
  sample.bytes.clear();
  sample.fields.clear();
  sample.scalars.clear();
  sample.joints.clear();
  sample.objects.clear();
  Walk<false>(*this, input, nullptr, &sample).Value(0, nullptr, {});
}

Sample Codec::Parse(ByteView input) {
  Sample sample;
  Parse(input, sample);
  return sample;
}

void Codec::Store(ByteView input, uint8_t* arguments, Storage& storage) {
  Walk<true>(*this, input, &storage, nullptr).Value(0, arguments, {});
}

}  // namespace harnessgen
