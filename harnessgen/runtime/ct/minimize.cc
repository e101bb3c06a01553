#include "harnessgen/runtime/ct/minimize.h"

#include <utility>

#include "mutators/edit.h"

namespace harnessgen::ct {
namespace {

// The same value in both inputs, or kNone in the one that is too short to have it.
using Match = std::array<int32_t, 2>;

class Minimizer {
 public:
  Minimizer(const Model& model, const InputPair& pair, size_t attempts,
            const std::function<bool(const InputPair&)>& leaks)
      : codec_(model), attempts_(attempts), leaks_(leaks) {
    Adopt(pair);
  }

  InputPair Run() {
    for (int round = 0; round < 3 && std::exchange(improved_, false); ++round) {
      Shorten();
      InChunks([&](Match match, InputPair& pair) {
        if (match[0] != kNone && match[1] != kNone) Set(1, match, ValueOf(0, match), pair);
      });
      InChunks([&](Match match, InputPair& pair) {
        for (const int side : {0, 1}) Set(side, match, 0, pair);
      });
      ShrinkValues();
    }
    return Current();
  }

 private:
  InputPair Current() const { return {samples_[0].bytes, samples_[1].bytes}; }
  const Field& FieldOf(int side, Match match) const { return samples_[side].fields[match[side]]; }
  Ordinal ValueOf(int side, Match match) const {
    return match[side] == kNone ? 0 : codec_.Value(samples_[side], match[side]);
  }

  void Set(int side, Match match, Ordinal value, InputPair& pair) const {
    if (match[side] == kNone) return;
    const Field& field = FieldOf(side, match);
    SetScalar(codec_, field, Clamp(codec_.shape(field), value), pair[side]);
  }

  void Adopt(const InputPair& pair) {
    for (const int side : {0, 1}) codec_.Parse(pair[side], samples_[side]);
    scalars_.clear();
    lengths_.clear();
    Zip({0, 0});
    improved_ = true;
  }

  void Zip(Match match) {
    const Shape& shape = codec_.shape(FieldOf(match[0] == kNone, match));
    if (shape.scalar()) scalars_.push_back(match);
    const auto fresh = [&](int side) { return match[side] != kNone && samples_[side].fresh(match[side]); };
    const bool resizable = shape.kind == Kind::kPointer && shape.counted() && shape.extent != Extent::kFollower;
    if (resizable && fresh(0) && fresh(1)) lengths_.push_back(match);
    for (Match child = {match[0] + 1, match[1] + 1};;) {
      for (const int side : {0, 1}) {
        if (match[side] == kNone || child[side] == int32_t(FieldOf(side, match).next)) child[side] = kNone;
      }
      if (child == Match{kNone, kNone}) return;
      Zip(child);
      for (const int side : {0, 1}) {
        if (child[side] != kNone) child[side] = FieldOf(side, child).next;
      }
    }
  }

  bool Try(const InputPair& pair) {
    if (attempts_ == 0 || pair == Current()) return false;
    --attempts_;
    if (!leaks_(pair)) return false;
    Adopt(pair);
    return true;
  }

  void Shorten() {
    // NOLINTNEXTLINE(modernize-loop-convert): each cut makes the list anew
    for (size_t index = 0; index < lengths_.size(); ++index) {
      const auto count = [&](int side) { return FieldOf(side, lengths_[index]).count; };
      const uint32_t least = codec_.shape(FieldOf(0, lengths_[index])).min_count;
      for (uint32_t cut = std::bit_ceil(std::max(count(0), count(1))); cut > 0; cut /= 2) {
        for (const int kept : {-1, 0, 1}) {  // Both inputs, or one where their lengths differ anyway.
          if (kept >= 0 && count(0) == count(1)) break;
          InputPair pair = Current();
          for (const int side : {0, 1}) {
            const uint32_t shorter = count(side) - std::min(cut, count(side) - least);
            if (side != kept) Resize(codec_, samples_[side], lengths_[index][side], shorter, pair[side]);
          }
          Try(pair);
        }
      }
    }
  }

  // Tries a change on all scalars, then on each half of those for which it failed, and so on.
  void InChunks(const std::function<void(Match, InputPair&)>& change, size_t begin = 0, size_t end = SIZE_MAX) {
    end = std::min(end, scalars_.size());
    InputPair pair = Current();
    for (size_t index = begin; index < end; ++index) change(scalars_[index], pair);
    if (attempts_ == 0 || pair == Current() || Try(pair) || end - begin == 1) return;
    InChunks(change, (begin + end) / 2, end);
    InChunks(change, begin, (begin + end) / 2);
  }

  void ShrinkValues() {
    for (size_t index = 0; index < scalars_.size() && attempts_ > 0; ++index) {
      const Match match = scalars_[index];
      const bool together = ValueOf(0, match) == ValueOf(1, match);
      for (int side = 0; side < (together ? 1 : 2); ++side) {
        const auto attempt = [&](Ordinal value) {
          InputPair pair = Current();
          Set(side, match, value, pair);
          if (together) Set(1, match, value, pair);
          return Magnitude(value) < Magnitude(ValueOf(side, match)) && Try(pair);
        };
        if (ValueOf(side, match) == 0 || attempt(0) || attempt(1) || attempt(2)) continue;
        for (Ordinal bit = Ordinal{1} << 63; bit > 0; bit >>= 1) {
          const Ordinal value = ValueOf(side, match);
          if (Magnitude(value) & bit) attempt(value < 0 ? value + bit : value - bit);
        }
      }
    }
  }

  Codec codec_;
  size_t attempts_;
  const std::function<bool(const InputPair&)>& leaks_;
  std::array<Sample, 2> samples_;
  std::vector<Match> scalars_, lengths_;
  bool improved_ = false;
};

}  // namespace

InputPair Minimize(const Model& model, const InputPair& pair, size_t attempts,
                   const std::function<bool(const InputPair&)>& leaks) {
  return Minimizer(model, pair, attempts, leaks).Run();
}

}  // namespace harnessgen::ct
