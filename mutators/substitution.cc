#include "mutators/substitution.h"

#include <string>

#include "mutators/edit.h"

namespace harnessgen {
namespace {

// Adds inputs in which one occurrence of `from`, in an array of bytes, became `to`. An empty `from` is at the end.
void Replace(const Codec& codec, const Sample& sample, ByteView from, ByteView to, size_t most, Random& random,
             std::vector<Bytes>& inputs) {
  std::vector<std::pair<uint32_t, uint32_t>> places;
  for (uint32_t index = 0; index < sample.fields.size(); ++index) {
    const Field& field = sample.fields[index];
    const Shape& shape = codec.shape(field);
    if (shape.kind != Kind::kArray && (shape.kind != Kind::kPointer || !sample.fresh(index) || shape.output)) continue;
    if (codec.model().shapes[shape.element].width != 1) continue;
    const ByteView text = ByteView(sample.bytes).subspan(field.body, field.count);
    for (size_t at = from.empty() ? text.size() : 0; at + from.size() <= text.size(); ++at) {
      if (std::ranges::mismatch(from, text.subspan(at)).in1 == from.end()) places.emplace_back(index, at);
    }
    index = field.next - 1;
  }
  random.Shuffle(places);
  places.resize(std::min(places.size(), most));
  for (const auto& [index, at] : places) {
    Bytes bytes = sample.bytes;
    if (!ReplaceElements(codec, sample, index, at, from.size(), to, to.size(), bytes)) {
      // Its length is fixed, so the text is written over what is there, and ended if there is room.
      const Field& field = sample.fields[index];
      const size_t room = field.count - at;
      std::ranges::copy(to.first(std::min(room, to.size())), bytes.begin() + field.body + at);
      if (to.size() < room) bytes[field.body + at + to.size()] = 0;
    }
    inputs.push_back(std::move(bytes));
  }
}

Bytes Encoded(uint64_t number, unsigned width, bool big_endian) {
  Bytes bytes;
  for (unsigned i = 0; i < width; ++i) bytes.push_back(number >> (8 * (big_endian ? width - 1 - i : i)));
  return bytes;
}

Bytes Digits(uint64_t number) {
  const std::string text = std::to_string(static_cast<int64_t>(number));
  return {text.begin(), text.end()};
}

}  // namespace

std::vector<Bytes> SubstituteText(const Codec& codec, const Sample& sample, const Comparison& comparison,
                                  Random& random) {
  std::vector<Bytes> inputs;
  for (const int side : {0, 1}) {
    const ByteView from(comparison.text[side], comparison.length[side]),
        to(comparison.text[!side], comparison.length[!side]);
    Replace(codec, sample, from, to, 8, random, inputs);
  }
  return inputs;
}

std::vector<Bytes> SubstituteNumber(const Codec& codec, const Sample& sample, const Demand& demand, Random& random) {
  std::vector<Bytes> inputs;
  const int past = (demand.relation == Relation::kGreater) - (demand.relation == Relation::kLess);
  for (const auto& [from, to] :
       {std::pair(demand.left, demand.right + past), std::pair(demand.right, demand.left - past)}) {
    for (const unsigned width : {2, 4, 8}) {
      const auto fits = [&](uint64_t number) {
        return width == 8 || number >> 8 * width == 0 || ~number >> (8 * width - 1) == 0;
      };
      if (!fits(from) || !fits(to) || (from | to) < 256) continue;
      for (const bool big_endian : {false, true}) {
        Replace(codec, sample, Encoded(from, width, big_endian), Encoded(to, width, big_endian), 2, random, inputs);
      }
    }
    Replace(codec, sample, Digits(from), Digits(to), 2, random, inputs);
  }
  return inputs;
}

}  // namespace harnessgen
