// All that a caller can see of one call, as a list of numbers that is the same whatever the build's types are, and
// how two such lists differ.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "mutators/trace.h"

namespace harnessgen::fp {

struct Value {
  double number = 0;
  uint64_t exact = 0;  // Of a value that is no real.
  double epsilon = 0;  // The relative spacing of its format. Zero if it is no real.
  double unit = 0;     // Of a printed number: the worth of its last digit.
};

struct Result {
  static constexpr uint32_t kCapacity = 4096;

  Ending ending = Ending::kReturned;
  bool partial = false;  // The call left more behind than could be read.
  bool threw = false;    // Its first values are then the exception's.
  uint32_t size = 0;
  uint32_t errno_at = kCapacity;  // Which value is errno, if any.
  Value slots[kCapacity];

  std::span<const Value> values() const { return {slots, std::min(size, kCapacity)}; }
  // Past the capacity, a value is added to an earlier one.
  void Add(const Value& value);
  void AddExact(int64_t value) { Add({static_cast<double>(value), static_cast<uint64_t>(value)}); }
  // Each number in the text, and then one value for all that lies between them. Returns how many were added.
  size_t AddText(std::string_view text);
  void Assign(const Result& other);
};

// From the least to the most serious.
enum class Consequence : uint8_t { kNone, kJump, kDiscrete, kNotFinite, kCrash, kHang };

struct Difference {
  Consequence consequence = Consequence::kNone;
  uint32_t index = 0;  // Of the value that differs most.
  double size = 0;     // Its jump, over its magnitude if that is above 1.
};

// For each value, how far apart rounding alone may put two builds.
using Noise = std::vector<double>;

// Widens `noise` to the gaps between two results for which all conditions were decided alike.
void MeasureNoise(const Result& first, const Result& second, Noise& noise);

// Reals differ if they are well further apart than their noise. Without any, half of their digits have to differ.
Difference Compare(const Result& first, const Result& second, const Noise* noise = nullptr);

// The largest gap between two reals. Infinite if anything else differs.
double Gap(const Result& first, const Result& second);

bool Identical(const Result& first, const Result& second);

}  // namespace harnessgen::fp
