#include "mutators/mutator.h"

namespace harnessgen {
namespace {

ByteView BytesOf(const Sample& sample, uint32_t field) {
  return ByteView(sample.bytes)
      .subspan(sample.fields[field].begin, sample.fields[field].end - sample.fields[field].begin);
}

ByteView BodyOf(const Sample& sample, uint32_t field) {
  return ByteView(sample.bytes)
      .subspan(sample.fields[field].body, sample.fields[field].end - sample.fields[field].body);
}

bool Encloses(const Sample& sample, uint32_t outer, uint32_t inner) {
  return outer <= inner && inner < sample.fields[outer].next;
}

}  // namespace

void Mutator::Mutate(const Sample& sample, const Sample& donor, Bytes& bytes) {
  bytes = sample.bytes;
  // A change of structure moves the bytes behind it, so there is one at most, and it comes last.
  const bool structural = !sample.joints.empty() && (sample.scalars.empty() || random_.OneIn(2));
  int changes = structural ? random_.OneIn(4) : 1;
  while (changes > 0 && changes < 8 && random_.OneIn(3)) ++changes;
  for (; changes > 0 && !sample.scalars.empty(); --changes) ChangeScalar(sample, donor, bytes);
  for (int tries = structural ? 4 : 0; tries > 0; --tries) {
    if (ChangeJoint(sample, donor, bytes)) return;
  }
  if (structural && !sample.scalars.empty()) ChangeScalar(sample, donor, bytes);
}

void Mutator::ChangeScalar(const Sample& sample, const Sample& donor, Bytes& bytes) {
  uint32_t index = random_.Pick(sample.scalars);
  // Else one long array would take every turn from the arguments beside it.
  if (random_.OneIn(3)) {
    uint32_t field = 0;
    while (sample.fields[field].next > field + 1) {
      const Shape& outer = codec_.shape(sample.fields[field]);
      const size_t parts = outer.kind == Kind::kStruct  ? outer.members.size()
                           : outer.kind == Kind::kUnion ? 1
                                                        : sample.fields[field].count;
      const uint32_t part = random_.Below(parts);
      if (outer.kind == Kind::kStruct) {
        ++field;
        for (uint32_t i = 0; i < part; ++i) field = sample.fields[field].next;
      } else {
        field = outer.kind == Kind::kUnion ? field + 1 : ElementField(sample, field, part);
      }
    }
    if (codec_.shape(sample.fields[field]).scalar()) index = field;
  }
  const Field& field = sample.fields[index];
  const Shape& shape = codec_.shape(field);
  const auto number = [&](uint32_t other) {
    const Shape& its = codec_.shape(sample.fields[other]);
    return ToNumber(its, FromBits(its, LoadBits(&bytes[sample.fields[other].begin], its.width)));
  };
  const Ordinal old = FromBits(shape, LoadBits(&bytes[field.begin], shape.width));
  Ordinal value = 0;
  const uint64_t choice = random_.Below(20);
  if (choice < 4 && sample.scalars.size() > 1) {
    uint32_t other = random_.Pick(sample.scalars);
    if (other == index) other = random_.Pick(sample.scalars);
    value = values_.Related(shape, number(other), number(random_.Pick(sample.scalars)));
  } else if (choice == 4 && sample.scalars.size() > 1) {
    return ShiftAll(sample, random_.OneIn(2) ? 0 : index, bytes);
  } else if (choice == 5 && index < donor.fields.size() && donor.fields[index].shape == field.shape) {
    value = codec_.Value(donor, index);
  } else {
    value = choice < 13 ? values_.Fresh(shape) : values_.Near(shape, old);
  }
  SetScalar(codec_, field, value, bytes);
}

// Moves many scalars alike, which keeps their order and their differences, or for reals their ratios.
void Mutator::ShiftAll(const Sample& sample, uint32_t from, Bytes& bytes) {
  const Shape& like = codec_.shape(sample.fields[from ? from : random_.Pick(sample.scalars)]);
  const Ordinal delta = like.kind == Kind::kReal
                            ? Ordinal{random_.AnySize(like.width == 4 ? 7 : 10)} << (like.width == 4 ? 23 : 52)
                            : random_.AnySize(8 * like.width - 1);
  const int sign = random_.Sign();
  const bool same_shape_only = random_.OneIn(2);
  for (const uint32_t index : sample.scalars) {
    const Field& field = sample.fields[index];
    const Shape& shape = codec_.shape(field);
    if (index < from || shape.kind != like.kind || shape.width != like.width || (same_shape_only && &shape != &like))
      continue;
    const Ordinal old = FromBits(shape, LoadBits(&bytes[field.begin], shape.width));
    SetScalar(codec_, field, Clamp(shape, old + (shape.kind == Kind::kReal && old < 0 ? -sign : sign) * delta), bytes);
  }
}

bool Mutator::ChangeJoint(const Sample& sample, const Sample& donor, Bytes& bytes) {
  const uint32_t field = random_.Pick(sample.joints);
  const Shape& shape = codec_.shape(sample.fields[field]);
  if (shape.kind == Kind::kUnion) {
    Select(sample, field, random_.Below(shape.members.size()), bytes);
    return true;
  }
  const bool sized = shape.counted() && shape.extent != Extent::kGuessed && sample.fresh(field);
  if (sized && (!shape.tagged() || !random_.OneIn(16))) return ChangeElements(sample, field, donor, bytes);
  return shape.tagged() && ChangeLink(sample, field, donor, bytes);
}

int32_t Mutator::PickLike(const Sample& sample, const Shape& shape, bool fresh) {
  int32_t picked = kNone;
  for (uint64_t seen = 0; const uint32_t field : sample.joints) {
    const Shape& other = codec_.shape(sample.fields[field]);
    const bool alike = other.kind == Kind::kPointer && other.element == shape.element && other.output == shape.output &&
                       other.tagged() == shape.tagged() && other.extent == shape.extent &&
                       other.roomy() == shape.roomy();
    if (alike && sample.fresh(field) == fresh && random_.OneIn(++seen)) picked = field;
  }
  return picked;
}

bool Mutator::ChangeLink(const Sample& sample, uint32_t index, const Sample& donor, Bytes& bytes) {
  const Field& field = sample.fields[index];
  const Shape& shape = codec_.shape(field);
  const uint64_t choice = random_.Below(10);
  if (choice < 2 && field.choices > 0) {
    SetTag(field, kAliasTag + random_.Below(field.choices), bytes);
    return true;
  }
  if (choice == 2) {  // Copy an object.
    const Sample& from = random_.OneIn(2) ? sample : donor;
    const int32_t copied = PickLike(from, shape, true);
    if (copied != kNone) Splice(bytes, field.begin, field.end, BytesOf(from, copied));
    return copied != kNone;
  }
  if (!sample.fresh(index)) {
    if (choice == 3 && field.target != kNone) {
      SetTag(field, kNullTag, bytes);
    } else {
      Renew(sample, index, bytes);
    }
    return true;
  }
  if (choice == 3) {
    Renew(sample, index, bytes);
    return true;
  }
  const int32_t other = choice < 5 ? kNone : PickLike(sample, shape, choice >= 8);
  if (other == kNone || other == static_cast<int32_t>(index)) {
    if (shape.nullable || shape.closes) SetTag(field, kNullTag, bytes);
    return shape.nullable || shape.closes;
  }
  const Field& there = sample.fields[other];
  if (Encloses(sample, other, index)) return false;
  if (!Encloses(sample, index, other)) {  // Swap two subtrees, or move one to an empty place.
    const auto [first, second] = std::minmax<uint32_t>({index, static_cast<uint32_t>(other)});
    Splice(bytes, sample.fields[second].begin, sample.fields[second].end, BytesOf(sample, first));
    Splice(bytes, sample.fields[first].begin, sample.fields[first].end, BytesOf(sample, second));
  } else if (sample.fresh(other) && random_.OneIn(2)) {  // Take nodes out of a list.
    Splice(bytes, field.begin, field.end, BytesOf(sample, other));
  } else {  // Repeat them.
    Splice(bytes, there.begin, there.end, BytesOf(sample, index));
  }
  return true;
}

bool Mutator::ChangeElements(const Sample& sample, uint32_t index, const Sample& donor, Bytes& bytes) {
  const Field& field = sample.fields[index];
  const Shape& shape = codec_.shape(field);
  const Shape& element = codec_.model().shapes[shape.element];
  if (shape.output || random_.OneIn(12)) {
    static const Shape kCount = IntegerShape(2, false);
    const Ordinal count = random_.OneIn(2) ? values_.Fresh(kCount) : field.count + random_.Between(-2, 2);
    // Long inputs are slow, and seldom needed.
    if (count < 0 || (count > 2 * field.count + 64 && !random_.OneIn(8))) return false;
    return Resize(codec_, sample, index, count, bytes);
  }
  const int32_t other = PickLike(donor, shape, true);
  if (element.kind == Kind::kInteger && element.width == 1) {
    part_.assign(bytes.begin() + field.body, bytes.begin() + field.end);
    do ChangeText(element, other == kNone ? ByteView() : BodyOf(donor, other));
    while (random_.OneIn(3));
    return ReplaceElements(codec_, sample, index, 0, field.count, part_, part_.size(), bytes);
  }
  const uint32_t at = random_.OneIn(3) ? field.count : random_.Below(field.count + 1);
  const uint64_t choice = random_.Below(4);
  if (choice == 0) return at < field.count && ReplaceElements(codec_, sample, index, at, 1, {}, 0, bytes);
  part_.clear();
  objects_ = 0;
  if (choice == 1 || field.count == 0) {
    Append(shape.element, 2, part_);
  } else {
    const bool borrowed = choice == 2 && other != kNone && donor.fields[other].count > 0;
    const ByteView copied = borrowed
                                ? BytesOf(donor, ElementField(donor, other, random_.Below(donor.fields[other].count)))
                                : BytesOf(sample, ElementField(sample, index, at ? at - 1 : 0));
    part_.assign(copied.begin(), copied.end());
    if (element.scalar() && random_.OneIn(2)) {
      StoreBits(part_.data(), element.width,
                ToBits(element, values_.Near(element, FromBits(element, LoadBits(part_.data(), element.width)))));
    }
  }
  return ReplaceElements(codec_, sample, index, at, 0, part_, 1, bytes);
}

// Changes part_, which is text or raw bytes.
void Mutator::ChangeText(const Shape& element, ByteView donor) {
  const size_t size = part_.size(), at = random_.OneIn(4) ? size : random_.Below(size + 1);
  const auto span = [&](size_t room) { return std::min<size_t>(room, random_.AnySize(5)); };
  piece_.clear();
  switch (random_.Below(9)) {
    case 0:
      return Splice(part_, at, at + span(size - at), {});
    case 1:
    case 2:
      AppendWord(piece_);
      break;
    case 3: {  // A piece of itself, perhaps many times over: that nests brackets and lengthens lists.
      const size_t from = random_.OneIn(2) ? at - span(at) : random_.Below(size + 1), length = span(size - from);
      for (uint64_t times = random_.OneIn(4) ? random_.AnySize(6) : 1; times > 0; --times) {
        piece_.insert(piece_.end(), part_.begin() + from, part_.begin() + from + length);
      }
      break;
    }
    case 4: {
      const ByteView tail = donor.subspan(random_.Below(donor.size() + 1));
      if (random_.OneIn(2)) return Splice(part_, at, size, tail);
      piece_.assign(tail.begin(), tail.begin() + span(tail.size()));
      break;
    }
    case 5: {  // A number of several bytes, in either order.
      static const Shape kWords[] = {IntegerShape(2, false), IntegerShape(4, false), IntegerShape(8, false)};
      const Shape& word = random_.Pick(kWords);
      piece_.resize(word.width);
      StoreBits(piece_.data(), word.width, random_.OneIn(4) ? size - at : values_.Fresh(word));
      if (random_.OneIn(2)) std::ranges::reverse(piece_);
      break;
    }
    case 6:
      piece_.assign(random_.AnySize(4), values_.Fresh(element));
      break;
    default:
      piece_.assign(1, values_.Fresh(element));
      break;
  }
  Splice(part_, at, random_.OneIn(3) ? std::min(size, at + piece_.size()) : at, piece_);
}

}  // namespace harnessgen
