#include "harnessgen/runtime/fp/result.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <tuple>

namespace harnessgen::fp {
namespace {

double Epsilon(const Value& first, const Value& second) { return std::max(first.epsilon, second.epsilon); }

// What a square root makes of a rounding error.
double HalfTheDigits(double epsilon, double magnitude) { return std::sqrt(epsilon) * std::max(1.0, magnitude); }

bool Same(double first, double second) { return first == second || (std::isnan(first) && std::isnan(second)); }

Difference CompareValues(const Value& first, const Value& second, const double* noise) {
  constexpr double kMargin = 8, kLastPlaces = 16;
  const double epsilon = Epsilon(first, second), magnitude = std::max(std::abs(first.number), std::abs(second.number));
  const double gap = std::abs(first.number - second.number), size = gap / std::max(1.0, magnitude);
  if (epsilon == 0) return first.exact == second.exact ? Difference{} : Difference{Consequence::kDiscrete, 0, size};
  if (Same(first.number, second.number)) return {};
  if (!std::isfinite(gap)) return {Consequence::kNotFinite, 0, 1};
  const double allowed = kMargin * (noise ? *noise : HalfTheDigits(epsilon, magnitude));
  const double last_digit = std::min(1.5 * std::min(first.unit, second.unit), kMargin * std::sqrt(epsilon) * magnitude);
  return gap > allowed + last_digit + kLastPlaces * epsilon * magnitude ? Difference{Consequence::kJump, 0, size}
                                                                        : Difference{};
}

double UnitOf(std::string_view number) {
  const size_t mark = std::min(number.find_first_of("eE"), number.size()), point = number.find('.');
  int exponent = 0;
  if (mark + 1 < number.size())
    std::from_chars(number.data() + mark + 1 + (number[mark + 1] == '+'), number.data() + number.size(), exponent);
  return std::pow(10.0, exponent - (point < mark ? static_cast<double>(mark - point - 1) : 0));
}

}  // namespace

void Result::Add(const Value& value) {
  Value& slot = slots[size % kCapacity];
  slot = size++ < kCapacity ? value
                            : Value{slot.number + value.number, slot.exact * 31 + value.exact, Epsilon(slot, value)};
}

size_t Result::AddText(std::string_view text) {
  const uint32_t before = size;
  uint64_t words = 0;
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    double number = 0;
    const auto [past, error] = std::from_chars(at, end, number);
    if (error != std::errc()) {
      // Padding depends on how wide the numbers are.
      if (!std::isspace(static_cast<unsigned char>(*at))) words = words * 1'000'003 + static_cast<unsigned char>(*at);
      ++at;
      continue;
    }
    // Nothing says which format a printed real had.
    const bool whole = std::all_of(at + (*at == '-'), past, [](char c) { return c >= '0' && c <= '9'; });
    Add({number, std::bit_cast<uint64_t>(number + 0.0), whole ? 0 : FLT_EPSILON, UnitOf({at, past})});
    at = past;
  }
  Add({static_cast<double>(words % 1'000'000), words});
  return size - before;
}

void Result::Assign(const Result& other) {
  ending = other.ending;
  partial = other.partial;
  threw = other.threw;
  size = other.size;
  errno_at = other.errno_at;
  std::ranges::copy(other.values(), slots);
}

void MeasureNoise(const Result& first, const Result& second, Noise& noise) {
  noise.resize(std::max(noise.size(), first.values().size()));
  if (first.ending != second.ending || first.size != second.size) return;
  for (size_t i = 0; i < first.values().size(); ++i) {
    const Value &one = first.slots[i], &other = second.slots[i];
    double gap = std::abs(one.number - other.number);
    // A decision that was forced past the guard of a square root gives NaN, though the result is continuous there.
    if (std::isnan(gap)) gap = HalfTheDigits(Epsilon(one, other), std::abs(std::fmin(one.number, other.number)));
    if (std::isfinite(gap)) noise[i] = std::max(noise[i], gap);
  }
}

Difference Compare(const Result& first, const Result& second, const Noise* noise) {
  if (first.ending != second.ending) {
    const auto either = [&](Ending ending) { return first.ending == ending || second.ending == ending; };
    const bool crashed = !either(Ending::kReturned) || !either(Ending::kExited);
    return {either(Ending::kSlow) ? Consequence::kHang : crashed ? Consequence::kCrash : Consequence::kDiscrete, 0, 1};
  }
  if (first.threw != second.threw) return {Consequence::kDiscrete, 0, 1};
  Difference worst;
  const size_t count = std::min(first.values().size(), second.values().size());
  for (uint32_t i = 0; i < count; ++i) {
    Difference found =
        CompareValues(first.slots[i], second.slots[i], noise && i < noise->size() ? &(*noise)[i] : nullptr);
    found.index = i;
    // Of discrete values the first says most: it is the one returned.
    const bool larger = found.consequence == Consequence::kJump && found.size > worst.size;
    if (std::tuple(found.consequence, larger) > std::tuple(worst.consequence, false)) worst = found;
  }
  if (first.size != second.size && worst.consequence < Consequence::kDiscrete) {
    return {Consequence::kDiscrete, static_cast<uint32_t>(std::max<size_t>(count, 1) - 1), 1};
  }
  return worst;
}

double Gap(const Result& first, const Result& second) {
  if (Compare(first, second).consequence > Consequence::kJump) return INFINITY;
  double largest = 0;
  for (size_t i = 0; i < first.values().size(); ++i) {
    const double one = first.slots[i].number, other = second.slots[i].number;
    if (!Same(one, other)) largest = std::max(largest, std::abs(one - other));
  }
  return largest;
}

bool Identical(const Result& first, const Result& second) {
  const auto same = [](const Value& a, const Value& b) { return a.exact == b.exact && Same(a.number, b.number); };
  return first.ending == second.ending && first.threw == second.threw &&
         std::ranges::equal(first.values(), second.values(), same);
}

}  // namespace harnessgen::fp
