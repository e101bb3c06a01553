#include "harnessgen/runtime/ct/parts.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "mutators/scalar.h"

namespace harnessgen::ct {

// C widens a byte before it does anything with it.
void ComparedParts::Narrow(std::span<Part> parts) {
  const auto is_byte = [](const uint8_t* value) { return uint32_t(LoadBits(value, 4) + 128) < 384; };
  const auto widened = [&](const Part& part) { return part.bytes == 4 && is_byte(part.left) && is_byte(part.right); };
  if (!std::ranges::all_of(parts, widened)) return;
  for (Part& part : parts) part.bytes = 1;
}

// From the first part that differs, for as many as fit.
void ComparedParts::Join(std::span<const Part> parts, Comparison& joined) {
  uint8_t length = 0;
  for (const Part& part : parts) {
    if (length + part.bytes > Comparison::kMaxLength) break;
    if (length == 0 && std::equal(part.left, part.left + part.bytes, part.right)) continue;
    std::copy_n(part.left, part.bytes, joined.text[0] + length);
    std::copy_n(part.right, part.bytes, joined.text[1] + length);
    length += part.bytes;
  }
  joined.length[0] = joined.length[1] = length;
}

Event ComparedParts::Finish(Trace& trace) {
  const std::span parts(parts_, std::exchange(count_, 0));
  Narrow(parts);
  uint64_t distance = 0;
  for (const Part& part : parts) {
    for (uint32_t at = 0; at < part.bytes; ++at) distance += std::abs(part.left[at] - part.right[at]);
  }
  if (distance == 0) return {site_, 1, 0, Trace::kMaxComparisons};
  const Event event{site_, 0, distance, trace.compared};
  // A compiler may compare wide parts from the last to the first, so half of all inputs are read that way.
  if (parts[0].bytes >= 8 && distance % 2) std::ranges::reverse(parts);
  if (trace.compared < Trace::kMaxComparisons) Join(parts, trace.comparisons[trace.compared++]);
  return event;
}

}  // namespace harnessgen::ct
