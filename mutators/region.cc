#include "mutators/region.h"

#include "mutators/mutator.h"
#include "mutators/shrink.h"
#include "mutators/ulp_search.h"

namespace harnessgen {
namespace {

class Rounder {
 public:
  Rounder(Codec& codec, ByteView input, const FlipTest& test, size_t tries, Random& random)
      : codec_(codec), sample_(codec.Parse(input)), test_(test), tries_(tries), random_(random) {}

  Bytes Run() {
    for (const uint32_t field : sample_.scalars) {
      if (shape(field).kind == Kind::kReal && Digits(field) > 1) free_.push_back(field);
    }
    for (const uint32_t field : std::vector(free_)) {
      for (int digits = 1; digits <= kMostDigits && digits < Digits(field); ++digits) {
        if (Round(field, digits)) break;
      }
      if (Digits(field) <= kMostDigits) std::erase(free_, field);
    }
    return sample_.bytes;
  }

 private:
  static constexpr int kMostDigits = 4;

  const Shape& shape(uint32_t field) const { return codec_.shape(sample_.fields[field]); }

  int Digits(uint32_t field) const {
    const Ordinal value = codec_.Value(sample_, field);
    int digits = 1;
    while (digits < 17 && Rounded(shape(field), value, digits) != value) ++digits;
    return digits;
  }

  // Arithmetic on the nearest round number may be exact, so its neighbours are tried too.
  bool Round(uint32_t field, int digits) {
    const long double number = ToNumber(shape(field), codec_.Value(sample_, field));
    const long double unit = std::pow(10.0L, std::floor(std::log10(std::abs(number))) + 1 - digits);
    for (const int steps : {0, 1, -1, 2}) {
      const Ordinal value = Rounded(shape(field), FromNumber(shape(field), number + steps * unit), digits);
      if (!Allows(shape(field), value)) continue;
      Bytes bytes = sample_.bytes;
      SetScalar(codec_, sample_.fields[field], value, bytes);
      const Tried tried = Try(bytes);
      if (tried.flips || (tried.sighting && Return(bytes, *tried.sighting, field))) return true;
    }
    return false;
  }

  // Along the last free number that moves the operands.
  bool Return(Bytes bytes, const Sighting& sighting, uint32_t fixed) {
    for (size_t i = free_.size(); i-- > 0 && tries_ > 0;) {
      const uint32_t field = free_[i];
      if (field == fixed) continue;
      const Ordinal start = codec_.Value(sample_, field);
      UlpSearch search(shape(field), {start, sighting}, random_);
      while (const std::optional<Ordinal> value = search.Ask()) {
        SetScalar(codec_, sample_.fields[field], *value, bytes);
        const Tried tried = Try(bytes);
        if (tried.flips) return true;
        search.Tell(tried.sighting);
      }
      if (search.crossed()) return false;
      SetScalar(codec_, sample_.fields[field], start, bytes);
    }
    return false;
  }

  // Keeps the input if it flips.
  Tried Try(const Bytes& bytes) {
    if (tries_ == 0) return {};
    --tries_;
    const Tried tried = test_(bytes);
    if (tried.flips) sample_.bytes = bytes;
    return tried;
  }

  Codec& codec_;
  Sample sample_;
  const FlipTest& test_;
  size_t tries_;
  Random& random_;
  std::vector<uint32_t> free_;  // The reals that are not round yet.
};

}  // namespace

Bytes Roundest(Codec& codec, ByteView input, const FlipTest& test, size_t tries, Random& random) {
  const auto flips = [&](ByteView bytes) { return test(bytes).flips; };
  const Bytes shorter = Shrink(codec, input, flips, {.tries = tries / 4});
  return Rounder(codec, shorter, test, tries - tries / 4, random).Run();
}

Bytes Neighbour(const Codec& codec, const Sample& sample, int64_t ulps, Random& random) {
  Bytes bytes = sample.bytes;
  for (const uint32_t field : sample.scalars) {
    const Shape& shape = codec.shape(sample.fields[field]);
    const Ordinal value = codec.Value(sample, field);
    if (shape.kind != Kind::kReal || ToNumber(shape, value) == 0) continue;
    const Ordinal step = random.Between(-ulps, ulps);
    SetScalar(codec, sample.fields[field], Clamp(shape, Allows(shape, value + step) ? value + step : value - step),
              bytes);
  }
  return bytes;
}

Width MeasureWidth(Codec& codec, ByteView input, const FlipTest& test, Random& random) {
  constexpr int kNeighbours = 16, kEnough = 3, kStrangers = 100;
  const Sample sample = codec.Parse(input);
  const bool doubles = std::ranges::any_of(sample.scalars, [&](uint32_t field) {
    return codec.shape(sample.fields[field]).kind == Kind::kReal && codec.shape(sample.fields[field]).width == 8;
  });
  Width width;
  for (int64_t ulps = 1; ulps <= int64_t{1} << (doubles ? 52 : 22); ulps *= ulps < 256 ? 4 : 16) {
    int flips = 0;
    for (int i = 0; i < kNeighbours && flips < kEnough; ++i) {
      const Bytes neighbour = Neighbour(codec, sample, ulps, random);
      flips += neighbour != sample.bytes && test(neighbour).flips;
    }
    if (flips < kEnough) break;
    width.ulps = ulps;
  }
  Mutator mutator(codec, random);
  Bytes bytes;
  int flips = 0, tries = 0;
  for (; tries < kStrangers && flips < kStrangers / 10; ++tries) {
    mutator.Generate(bytes, true);
    flips += test(bytes).flips;
  }
  if (flips >= kEnough) width.share = static_cast<double>(flips) / tries;
  return width;
}

}  // namespace harnessgen
