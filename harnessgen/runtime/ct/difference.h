// Compares the traces of two calls. It stops at the first jump that they take differently: from there on they run
// different code, and nothing that follows can be blamed.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "harnessgen/runtime/ct/probes.h"

namespace harnessgen::ct {

using Words = std::span<const Word>;

struct Difference {
  uint32_t at;         // Where in the first trace the guilty block begins.
  uint32_t word;       // Which of its words differs; 0 for the jump that ends it.
  int32_t model = -1;  // If the word is of a library function that the block calls: which.
  bool cache = false;  // The address changes the cache's hits and misses.
};

void Compare(Words first, Words second, Leakage leakage, std::vector<Difference>& differences);

// How a call came to a block.
struct Context {
  static constexpr size_t kMaxCallers = 8;

  uint32_t visits = 0;  // Earlier runs of the same block.
  uint32_t depth = 0;
  std::array<uint32_t, kMaxCallers> callers{};  // The numbers of the blocks whose calls are open, innermost first.
};

Context ContextOf(Words trace, uint32_t at);

}  // namespace harnessgen::ct
