// Typed mutation: random changes that respect an input's shapes.
#pragma once

#include <string>

#include "mutators/edit.h"
#include "mutators/random.h"
#include "mutators/values.h"

namespace harnessgen {

class Mutator {
 public:
  Mutator(Codec& codec, Random& random) : codec_(codec), random_(random), values_(codec.model(), random) {}

  // A whole new input. With `uniform`, scalars are drawn evenly from their ranges.
  void Generate(Bytes& bytes, bool uniform = false);
  // A few changes to `sample`, perhaps with parts of `donor`.
  void Mutate(const Sample& sample, const Sample& donor, Bytes& bytes);
  // One change of structure to `bytes`, which are the sample's. False if it found none to make.
  bool ChangeJoint(const Sample& sample, const Sample& donor, Bytes& bytes);
  // Gives a pointer a new object, or a union the given member, with random content.
  void Renew(const Sample& sample, uint32_t field, Bytes& bytes);
  void Select(const Sample& sample, uint32_t field, uint32_t member, Bytes& bytes);

  // From now on, new objects of a guessed extent have at least this many elements.
  void LearnCount(uint32_t shape, uint32_t count);
  void RememberWord(ByteView word);
  Values& values() { return values_; }

 private:
  void Append(uint32_t shape, uint32_t depth, Bytes& bytes);
  void AppendObject(uint32_t shape, uint32_t depth, Bytes& bytes);
  uint32_t NewCount(uint32_t shape);
  void AppendWord(Bytes& bytes);

  void ChangeScalar(const Sample& sample, const Sample& donor, Bytes& bytes);
  void ShiftAll(const Sample& sample, uint32_t from, Bytes& bytes);
  bool ChangeLink(const Sample& sample, uint32_t field, const Sample& donor, Bytes& bytes);
  bool ChangeElements(const Sample& sample, uint32_t field, const Sample& donor, Bytes& bytes);
  void ChangeText(const Shape& element, ByteView donor);
  // A random pointer of `sample` that has the same elements as `shape`, or kNone.
  int32_t PickLike(const Sample& sample, const Shape& shape, bool fresh);

  Codec& codec_;
  Random& random_;
  Values values_;
  bool uniform_ = false;
  uint32_t objects_ = 0;  // Made so far for the current value.
  std::vector<uint32_t> learnt_counts_;
  std::vector<std::string> seen_words_;
  Bytes part_, piece_;  // Kept between calls, so that mutating allocates nothing.
};

}  // namespace harnessgen
