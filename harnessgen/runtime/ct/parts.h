// A comparison without jumps, `difference |= a[i] ^ b[i]`, ends in a verdict that says nothing of how near the buffers
// were. This puts its parts together again, so that the search can solve it as it would a call to memcmp.
#pragma once

#include "harnessgen/runtime/ct/probes.h"
#include "mutators/trace.h"

namespace harnessgen::ct {

class ComparedParts {
 public:
  bool empty() const { return count_ == 0; }
  // Whether there is a comparison so far, and this block is too far away to be part of it.
  bool EndsBefore(const Word* header) const {
    constexpr uint32_t kNearWords = 256, kNearBlocks = 16;
    return count_ > 0 &&
           (header - last_ > kNearWords || BlockAt(header).number - block_ + kNearBlocks > 2 * kNearBlocks);
  }

  // The block's decision number `index` is a Condition::kSameParts.
  void Add(const Word* header, uint32_t index) {
    const Block& block = BlockAt(header);
    if (count_ == 0) {
      block_ = block.number;
      site_ = block.first_site + index;
    }
    last_ = header;
    const Decision& decision = block.decisions()[index];
    const auto* left = reinterpret_cast<const uint8_t*>(OperandsAt(header + decision.slot));
    if (count_ < kMaxParts) parts_[count_++] = {left, left + decision.stride(), decision.bytes};
  }

  // One event for all the parts, at the site of the first.
  Event Finish(Trace& trace);

 private:
  struct Part {
    const uint8_t *left, *right;
    uint32_t bytes;
  };
  static constexpr uint32_t kMaxParts = 256;

  static void Narrow(std::span<Part> parts);
  static void Join(std::span<const Part> parts, Comparison& joined);

  Part parts_[kMaxParts];
  uint32_t count_ = 0, block_ = 0, site_ = 0;
  const Word* last_ = nullptr;
};

}  // namespace harnessgen::ct
