#include "mutators/edit.h"

namespace harnessgen {
namespace {

void Append(Bytes& bytes, unsigned width, uint64_t bits) {
  for (unsigned i = 0; i < width; ++i) bytes.push_back(bits >> (8 * i));
}

void AppendSimplest(const Model& model, uint32_t index, std::vector<uint32_t>& enclosing, Bytes& bytes) {
  const Shape& shape = model.shapes[index];
  if (shape.scalar()) {
    const bool text = shape.form == Form::kCharacter && shape.low == 1;
    Append(bytes, shape.width, ToBits(shape, Clamp(shape, text ? 'a' : 0)));
  } else if (shape.kind == Kind::kUnion) {
    bytes.push_back(0);
    AppendSimplest(model, shape.members[0].shape, enclosing, bytes);
  } else if (shape.kind == Kind::kStruct) {
    for (const Member& member : shape.members) AppendSimplest(model, member.shape, enclosing, bytes);
  } else if (shape.kind == Kind::kArray || shape.kind == Kind::kPointer) {
    if (shape.nullable || (shape.closes && std::ranges::count(enclosing, shape.pointee)))
      return bytes.push_back(kNullTag);
    if (shape.tagged()) bytes.push_back(kFreshTag);
    if (shape.counted()) Append(bytes, 2, shape.min_count);
    if (shape.roomy()) Append(bytes, 2, 0);
    if (shape.kind == Kind::kPointer) enclosing.push_back(shape.pointee);
    for (uint32_t i = 0; i < shape.min_count && !shape.output; ++i)
      AppendSimplest(model, shape.element, enclosing, bytes);
    if (shape.kind == Kind::kPointer) enclosing.pop_back();
  }
}

uint32_t ElementOffset(const Sample& sample, uint32_t field, uint32_t index) {
  const Field& whole = sample.fields[field];
  return index >= whole.count ? whole.end : sample.fields[ElementField(sample, field, index)].begin;
}

}  // namespace

void SetScalar(const Codec& codec, const Field& field, Ordinal value, Bytes& bytes) {
  const Shape& shape = codec.shape(field);
  StoreBits(&bytes[field.begin], shape.width, ToBits(shape, value));
}

void Splice(Bytes& bytes, size_t begin, size_t end, ByteView content) {
  if (content.size() > end - begin) {
    bytes.insert(bytes.begin() + end, content.size() - (end - begin), 0);
  } else {
    bytes.erase(bytes.begin() + begin + content.size(), bytes.begin() + end);
  }
  std::ranges::copy(content, bytes.begin() + begin);
}

uint32_t ElementField(const Sample& sample, uint32_t field, uint32_t index) {
  if (sample.fields[field].next - field - 1 == sample.fields[field].count) return field + 1 + index;
  uint32_t element = field + 1;
  for (; index > 0; --index) element = sample.fields[element].next;
  return element;
}

bool ReplaceElements(const Codec& codec, const Sample& sample, uint32_t field, uint32_t first, uint32_t removed,
                     ByteView content, uint32_t added, Bytes& bytes) {
  const Field& whole = sample.fields[field];
  const Shape& shape = codec.shape(whole);
  const uint32_t count = whole.count - removed + added;
  if (count != whole.count) {
    if (!shape.counted() || shape.extent == Extent::kFollower) return false;
    if (count < shape.min_count || count > shape.max_count) return false;
    StoreBits(&bytes[whole.begin + shape.tagged()], 2, count);
  }
  if (!shape.output) {
    Splice(bytes, ElementOffset(sample, field, first), ElementOffset(sample, field, first + removed), content);
  }
  return true;
}

bool Resize(Codec& codec, const Sample& sample, uint32_t field, uint32_t count, Bytes& bytes) {
  const Field& whole = sample.fields[field];
  const Shape& shape = codec.shape(whole);
  if (count <= whole.count) return ReplaceElements(codec, sample, field, count, whole.count - count, {}, 0, bytes);
  Bytes element, content;
  if (whole.count > 0 && !shape.output) {
    element.assign(bytes.begin() + ElementOffset(sample, field, whole.count - 1), bytes.begin() + whole.end);
  } else if (!shape.output) {
    AppendSimplest(codec.model(), shape.element, element);
  }
  const uint32_t added = count - whole.count;
  if (bytes.size() + added * element.size() > kMaxInput) return false;
  content.resize(added * element.size());
  for (size_t i = 0; i < content.size(); ++i)
    content[i] = i < element.size() ? element[i] : content[i - element.size()];
  return ReplaceElements(codec, sample, field, whole.count, 0, content, added, bytes);
}

void SetTag(const Field& field, uint8_t tag, Bytes& bytes) { Splice(bytes, field.begin, field.end, {&tag, 1}); }

bool Grow(Codec& codec, const Sample& sample, uint32_t object, uint32_t needed, Bytes& bytes) {
  if (object >= sample.objects.size()) return false;
  const uint32_t field = sample.objects[object];
  const Field& whole = sample.fields[field];
  const Shape& shape = codec.shape(whole);
  const uint32_t size = std::max(1U, codec.model().shapes[shape.element].size);
  // Doubling keeps a loop that walks off the end from costing one execution for each element.
  const uint32_t least = (needed + size - 1) / size;
  const uint32_t count = std::min(std::max(least, 2 * (whole.count + whole.spare)), shape.max_count);
  if (count < least || count <= whole.count + whole.spare) return false;
  if (!shape.roomy()) return shape.extent == Extent::kGuessed && Resize(codec, sample, field, count, bytes);
  StoreBits(&bytes[whole.body - 2], 2, count - whole.count);
  return true;
}

void AppendSimplest(const Model& model, uint32_t shape, Bytes& bytes) {
  std::vector<uint32_t> enclosing;
  AppendSimplest(model, shape, enclosing, bytes);
}

}  // namespace harnessgen
