// A small, fast generator (wyrand), so that a seed gives the same search with any standard library.
#pragma once

#include <cstdint>
#include <iterator>
#include <utility>

namespace harnessgen {

class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed * 0x9e3779b97f4a7c15) {}

  uint64_t Bits() {
    state_ += 0xa0761d6478bd642f;
    const __uint128_t product = __uint128_t{state_} * (state_ ^ 0xe7037ed1a0b428db);
    return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
  }
  uint64_t Below(uint64_t limit) { return __uint128_t{Bits()} * limit >> 64; }
  int64_t Between(int64_t low, int64_t high) { return low + static_cast<int64_t>(Below(high - low + 1)); }
  bool OneIn(uint64_t n) { return Below(n) == 0; }
  int Sign() { return OneIn(2) ? 1 : -1; }
  double Fraction() { return static_cast<double>(Bits() >> 11) * 0x1p-53; }
  // A number of up to `bits` bits, with each length as likely as any other.
  uint64_t AnySize(unsigned bits) { return (Bits() | uint64_t{1} << 63) >> (63 - Below(bits)); }

  auto& Pick(auto& items) { return items[Below(std::size(items))]; }
  void Shuffle(auto& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[Below(i)]);
  }

 private:
  uint64_t state_;
};

}  // namespace harnessgen
