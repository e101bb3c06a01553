// The unstable region around an input that flips a condition: its roundest point, and its width.
#pragma once

#include <functional>

#include "mutators/bisection.h"
#include "mutators/codec.h"
#include "mutators/random.h"

namespace harnessgen {

struct Tried {
  bool flips = false;
  std::optional<Sighting> sighting;  // Empty if the condition was not reached.
};
using FlipTest = std::function<Tried(ByteView)>;

// Rounding one number leaves the boundary, so each is followed by a search back to it along a number that is not round
// yet. `test` is called at most about `tries` times.
Bytes Roundest(Codec& codec, ByteView input, const FlipTest& test, size_t tries, Random& random);

struct Width {
  uint64_t ulps = 0;  // A good part of the inputs flip that have all their reals within this many ULPs of the input's.
  double share = 0;   // Of inputs drawn at random from the whole range.

  auto operator<=>(const Width& other) const { return std::pair(share, ulps) <=> std::pair(other.share, other.ulps); }
};

Width MeasureWidth(Codec& codec, ByteView input, const FlipTest& test, Random& random);

// The input with each real moved by up to `ulps`. Zeros stay.
Bytes Neighbour(const Codec& codec, const Sample& sample, int64_t ulps, Random& random);

}  // namespace harnessgen
