#include "mutators/shrink.h"

#include <array>
#include <charconv>
#include <cmath>

#include "mutators/edit.h"

namespace harnessgen {

Ordinal Rounded(const Shape& shape, Ordinal value, int digits) {
  std::array<char, 64> text{};
  const char* end = std::to_chars(text.begin(), text.end(), static_cast<double>(ToNumber(shape, value)),
                                  std::chars_format::scientific, digits - 1)
                        .ptr;
  double number = 0;
  std::from_chars(text.begin(), end, number);
  return FromNumber(shape, number);
}

namespace {

class Shrinker {
 public:
  Shrinker(Codec& codec, ByteView input, const std::function<bool(ByteView)>& keeps, ShrinkEffort effort)
      : codec_(codec), sample_(codec.Parse(input)), keeps_(keeps), effort_(effort) {}

  Bytes Run() {
    for (int pass = 0; pass < 3; ++pass) {
      const Bytes before = sample_.bytes;
      for (uint32_t field = 1; field < sample_.fields.size() && effort_.tries > 0; ++field) Structure(field);
      for (uint32_t field = 1; field < sample_.fields.size() && effort_.tries > 0; ++field) {
        if (codec_.shape(sample_.fields[field]).scalar()) Scalar(field);
      }
      if (sample_.bytes == before || !effort_.bisect) break;
    }
    return sample_.bytes;
  }

 private:
  // Keeps the edit if the input still does the same.
  bool Try(const std::function<bool(Bytes&)>& edit) {
    Bytes bytes = sample_.bytes;
    if (effort_.tries == 0 || !edit(bytes) || bytes == sample_.bytes || bytes.size() > sample_.bytes.size() + 64)
      return false;
    --effort_.tries;
    if (!keeps_(bytes)) return false;
    codec_.Parse(bytes, sample_);
    return true;
  }

  bool Replace(uint32_t index, ByteView content) {
    return Try([&](Bytes& bytes) {
      Splice(bytes, sample_.fields[index].begin, sample_.fields[index].end, content);
      return true;
    });
  }

  void Structure(uint32_t index) {
    const Shape& shape = codec_.shape(sample_.fields[index]);
    if (shape.scalar() || sample_.fields[index].begin == sample_.fields[index].end) return;
    // A null that the code may not expect is no simpler than an object.
    const bool avoid_null = effort_.bisect && shape.nullable && !shape.null_is_certain && shape.form != Form::kGlobal;
    Bytes simplest;
    AppendSimplest(codec_.model(), sample_.fields[index].shape, simplest);
    if (!avoid_null && Replace(index, simplest)) return;
    if (shape.kind != Kind::kPointer || !sample_.fresh(index)) return;
    for (uint32_t inner = index + 1; inner < sample_.fields[index].next; ++inner) {  // Skip the first nodes of a list.
      const Field field = sample_.fields[inner];
      if (field.shape != sample_.fields[index].shape || !sample_.fresh(inner)) continue;
      if (Replace(index, Bytes(sample_.bytes.begin() + field.begin, sample_.bytes.begin() + field.end))) inner = index;
    }
    if (!shape.counted()) return;
    const bool tail_only = shape.output || shape.extent == Extent::kGuessed;
    for (uint32_t run = std::bit_floor(sample_.fields[index].count); run > 0; run /= 2) {
      for (uint32_t end = sample_.fields[index].count; end >= run && effort_.tries > 0; end -= run) {
        const bool removed =
            Try([&](Bytes& bytes) { return ReplaceElements(codec_, sample_, index, end - run, run, {}, 0, bytes); });
        if (!removed && tail_only) break;
      }
    }
  }

  void Scalar(uint32_t index) {
    const Shape& shape = codec_.shape(sample_.fields[index]);
    const auto value = [&] { return codec_.Value(sample_, index); };
    const auto set = [&](Ordinal simpler) {
      return simpler == value() || Try([&](Bytes& bytes) {
               SetScalar(codec_, sample_.fields[index], simpler, bytes);
               return Allows(shape, simpler);
             });
    };
    for (const Label& label : shape.labels) {
      if (set(label.value)) return;
    }
    if (shape.form == Form::kCharacter) {
      if ((shape.low == 0 && set(0)) || set('a') || (value() >= ' ' && value() <= '~') || set('0')) return;
    }
    if (set(Clamp(shape, 0)) || set(FromNumber(shape, 1)) || set(FromNumber(shape, -1))) return;
    if (!std::isfinite(ToNumber(shape, value()))) {
      set(FromNumber(shape, NAN));
      return;
    }
    if (effort_.bisect) {
      const bool large = std::abs(ToNumber(shape, value())) > 1;
      Ordinal fails = Clamp(shape, large ? FromNumber(shape, value() < 0 ? -1 : 1) : 0);
      for (int small = 2; small < 5 && large; ++small) {
        if (set(FromNumber(shape, value() < 0 ? -small : small))) return;
      }
      while (large &&
             Magnitude(value() - fails) >
                 (shape.kind == Kind::kReal ? Ordinal{1} << (shape.width == 4 ? 16 : 45) : 1) &&
             effort_.tries > 0) {
        if (const Ordinal middle = fails + (value() - fails) / 2; !set(middle)) fails = middle;
      }
    }
    const bool roundable = shape.kind == Kind::kReal || (!effort_.bisect && Magnitude(value()) >= 1000);
    for (const int digits : {1, 2, 4, 7}) {
      if (!roundable || set(Rounded(shape, value(), digits))) return;
    }
  }

  Codec& codec_;
  Sample sample_;
  const std::function<bool(ByteView)>& keeps_;
  ShrinkEffort effort_;
};

}  // namespace

Bytes Shrink(Codec& codec, ByteView input, const std::function<bool(ByteView)>& keeps, ShrinkEffort effort) {
  return Shrinker(codec, input, keeps, effort).Run();
}

}  // namespace harnessgen
