// The byte codec. Every byte string decodes to valid arguments; bytes past its end read as zeros.
//
//   scalar    its bits, little-endian; a value outside the range is folded into it
//   struct    its members in order           union    one byte that selects a member, then that member
//   array     its elements                   length   nothing: it comes from its leader
//   pointer   [tag] [count: 2 bytes] [spare room: 2 bytes] elements
//
// Only a pointer with a choice has a tag: 0 is null, 128 + N is the Nth earlier object of its type, and any other
// value is a fresh object, which alone has the further parts. A count that is out of range, or that asks for more
// numbers than the input has left, is folded into what is possible.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mutators/model.h"
#include "mutators/scalar.h"

namespace harnessgen {

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;

inline constexpr size_t kMaxInput = 1 << 17;
// Past these, optional pointers are null and arrays are as short as they may be.
inline constexpr uint32_t kMaxDepth = 64, kMaxObjects = 256, kMaxStorage = 1 << 20;
inline constexpr uint8_t kNullTag = 0, kFreshTag = 1, kAliasTag = 128;
inline constexpr int32_t kNone = -1;

// One value of an input, and the bytes that it comes from.
struct Field {
  uint32_t shape = 0;
  uint32_t begin = 0, end = 0;
  uint32_t body = 0;  // Where its elements begin.
  int32_t parent = kNone;
  uint32_t next = 0;       // The first field that is not part of this one.
  uint32_t count = 0;      // Of elements. A length's value; a union's member.
  uint32_t spare = 0;      // Zeroed elements that follow the others, besides the one that ends a string.
  int32_t target = kNone;  // A pointer: the field that made its object, which is itself if fresh. An end: its leader's.
  uint32_t choices = 0;    // A pointer: how many objects it could alias.
};

// An input in its canonical bytes, and its values in order of appearance.
struct Sample {
  Bytes bytes;
  std::vector<Field> fields;
  std::vector<uint32_t> scalars;  // Indices of the integers and reals.
  std::vector<uint32_t> joints;   // Of the pointers and unions that have a choice of structure.
  std::vector<uint32_t> objects;  // Of the fresh pointers, in the order of Storage::Allocate.

  // The members of a struct, the member of a union, or the elements of an array or a fresh pointer.
  std::vector<uint32_t> parts(uint32_t field) const {
    std::vector<uint32_t> list;
    for (uint32_t part = field + 1; part < fields[field].next; part = fields[part].next) list.push_back(part);
    return list;
  }
  bool fresh(uint32_t field) const { return fields[field].target == static_cast<int32_t>(field); }
};

// Where decoded arguments live.
class Storage {
 public:
  virtual ~Storage() = default;
  // Zeroed memory for the elements of one pointer.
  virtual uint8_t* Allocate(const Shape& pointer, size_t bytes) = 0;
  // What a callback, a stream or a handle is, given its elements.
  virtual void* Wrap(const Shape& pointer, uint8_t* elements, uint32_t count) = 0;
};

class Codec {
 public:
  explicit Codec(const Model& model) : model_(model) {}

  // `input` must not be the sample's own bytes.
  void Parse(ByteView input, Sample& sample);
  Sample Parse(ByteView input);
  // Fills in `arguments`, a zeroed struct of the model's first shape.
  void Store(ByteView input, uint8_t* arguments, Storage& storage);

  const Model& model() const { return model_; }
  const Shape& shape(const Field& field) const { return model_.shapes[field.shape]; }
  Ordinal Value(const Sample& sample, uint32_t scalar) const {
    const Field& field = sample.fields[scalar];
    return FromBits(shape(field), LoadBits(&sample.bytes[field.begin], shape(field).width));
  }

 private:
  template <bool kStores>
  class Walk;

  // What a pointer points to.
  struct Object {
    uint8_t* address = nullptr;
    uint32_t count = 0, bytes = 0, pointee = 0;
    int32_t field = kNone;
    bool open = false;  // It encloses the value being decoded.
  };

  const Model& model_;
  std::vector<Object> objects_, leaders_;  // Kept between calls, so that decoding allocates nothing.
};

}  // namespace harnessgen
