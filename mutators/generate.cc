// The part of Mutator that makes values from nothing.
#include "mutators/mutator.h"

namespace harnessgen {
namespace {

void Put(Bytes& bytes, unsigned width, uint64_t bits) {
  for (unsigned i = 0; i < width; ++i) bytes.push_back(bits >> (8 * i));
}

}  // namespace

void Mutator::Generate(Bytes& bytes, bool uniform) {
  bytes.clear();
  uniform_ = uniform;
  objects_ = 0;
  Append(0, 0, bytes);
  uniform_ = false;
}

void Mutator::Renew(const Sample& sample, uint32_t field, Bytes& bytes) {
  const Field& whole = sample.fields[field];
  part_.clear();
  objects_ = 0;
  AppendObject(whole.shape, random_.OneIn(4) ? 1 : kMaxDepth, part_);
  Splice(bytes, whole.begin, whole.end, part_);
}

void Mutator::Select(const Sample& sample, uint32_t field, uint32_t member, Bytes& bytes) {
  const Field& whole = sample.fields[field];
  part_.assign(1, member);
  objects_ = 0;
  Append(codec_.shape(whole).members[member].shape, 1, part_);
  Splice(bytes, whole.begin, whole.end, part_);
}

void Mutator::LearnCount(uint32_t shape, uint32_t count) {
  // An index that came from an argument can be anything, and says little about the next input.
  constexpr uint32_t kMostLearnt = 256;
  learnt_counts_.resize(codec_.model().shapes.size());
  if (count <= kMostLearnt) learnt_counts_[shape] = std::max(learnt_counts_[shape], count);
}

void Mutator::RememberWord(ByteView word) {
  constexpr size_t kMostWords = 128;
  const std::string_view text(reinterpret_cast<const char*>(word.data()), word.size());
  if (text.empty() || std::ranges::count(seen_words_, text)) return;
  if (seen_words_.size() < kMostWords) seen_words_.emplace_back();
  (seen_words_.back().empty() ? seen_words_.back() : random_.Pick(seen_words_)) = text;
}

void Mutator::AppendWord(Bytes& bytes) {
  const auto& words =
      codec_.model().words.empty() || (!seen_words_.empty() && random_.OneIn(3)) ? seen_words_ : codec_.model().words;
  if (words.empty() || random_.OneIn(8)) {
    const std::string digits =
        std::to_string(random_.Sign() * static_cast<int64_t>(random_.AnySize(random_.OneIn(2) ? 8 : 63)));
    bytes.insert(bytes.end(), digits.begin(), digits.end());
  } else {
    const std::string& word = random_.Pick(words);
    bytes.insert(bytes.end(), word.begin(), word.end());
  }
}

uint32_t Mutator::NewCount(uint32_t index) {
  const Shape& shape = codec_.model().shapes[index];
  uint64_t count = shape.min_count;
  if (shape.extent == Extent::kGuessed) {
    count = index < learnt_counts_.size() ? learnt_counts_[index] : 0;
  } else if (shape.counted()) {
    const bool small = codec_.model().shapes[shape.element].scalar();
    count += random_.AnySize(!small ? 2 : random_.OneIn(16) ? 8 : 5) - 1;
  }
  return std::clamp<uint64_t>(count, shape.min_count, shape.max_count);
}

void Mutator::AppendObject(uint32_t index, uint32_t depth, Bytes& bytes) {
  const Shape& shape = codec_.model().shapes[index];
  const uint32_t count = depth > 4 && shape.extent != Extent::kGuessed && !codec_.model().shapes[shape.element].scalar()
                             ? shape.min_count
                             : NewCount(index);
  ++objects_;
  if (shape.tagged()) bytes.push_back(kFreshTag);
  if (shape.counted()) Put(bytes, 2, count);
  if (shape.roomy()) Put(bytes, 2, index < learnt_counts_.size() ? learnt_counts_[index] : 0);
  for (uint32_t i = 0; i < count && !shape.output && bytes.size() < kMaxInput; ++i)
    Append(shape.element, depth + 1, bytes);
}

void Mutator::Append(uint32_t index, uint32_t depth, Bytes& bytes) {
  const Shape& shape = codec_.model().shapes[index];
  if (shape.scalar()) {
    Put(bytes, shape.width, ToBits(shape, uniform_ ? values_.Uniform(shape) : values_.Fresh(shape)));
  } else if (shape.kind == Kind::kStruct) {
    for (const Member& member : shape.members) Append(member.shape, depth, bytes);
  } else if (shape.kind == Kind::kUnion) {
    const bool first = (shape.form == Form::kCall && depth > 4) || (shape.form == Form::kEither && random_.OneIn(2));
    bytes.push_back(first ? 0 : random_.Below(shape.members.size()));
    Append(shape.members[bytes.back()].shape, depth, bytes);
  } else if (shape.kind == Kind::kArray) {
    for (uint32_t i = 0; i < shape.min_count; ++i) Append(shape.element, depth, bytes);
  } else if (shape.kind == Kind::kPointer) {
    // The deeper and the larger the value already is, the likelier it ends here.
    const bool ends = depth == 0 ? random_.OneIn(8) : random_.Below(8) < 1 + depth + objects_ / 4;
    const bool closed = shape.closes && depth > 0 && ends;
    if ((shape.nullable && ends) || closed) return bytes.push_back(kNullTag);
    AppendObject(index, depth, bytes);
  }
}

}  // namespace harnessgen
