#include "harnessgen/runtime/state.h"

#include <algorithm>
#include <utility>

extern "C" char hg_data_begin[], hg_data_end[], hg_bss_begin[], hg_bss_end[];

namespace harnessgen::runtime {
namespace {

// Word by word, because a sanitizer's memcpy and memcmp would object to the red zones between variables.
bool Put(volatile uint64_t* to, const volatile uint64_t* from) {
  uint64_t difference = 0;
  for (int i = 0; i < 8; ++i) {
    const uint64_t word = from[i];
    difference |= to[i] ^ word;
    if (difference) to[i] = word;
  }
  return difference != 0;
}

}  // namespace

State::State() {
  for (const auto& [begin, end] : {std::pair(+hg_data_begin, +hg_data_end), std::pair(+hg_bss_begin, +hg_bss_end)}) {
    for (Block* at = reinterpret_cast<Block*>(begin) + 1; at < reinterpret_cast<Block*>(end); ++at) {
      Put(blocks_.emplace_back(Saved{at, {}}).content.words, at->words);
    }
  }
}

void State::Restore(bool thorough) {
  // A pass over everything comes as often as keeps its cost to about one block for each execution.
  const size_t period = std::max<size_t>(1, blocks_.size() - changing_);
  ++restores_;
  thorough |= restores_ < 64 || restores_ % period == 0 || period <= 8;
  for (size_t i = 0; i < (thorough ? blocks_.size() : changing_); ++i) {
    if (Put(blocks_[i].at->words, blocks_[i].content.words) && i >= changing_)
      std::swap(blocks_[i], blocks_[changing_++]);
  }
}

}  // namespace harnessgen::runtime
