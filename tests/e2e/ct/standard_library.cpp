// A leak in a header of the compiler's goes to the line that called it, even where nothing was inlined.
// RUN: ct --build 'g++ -O0' --budget 1000x
#include <algorithm>
#include <cstdint>
#include <vector>

#include "ct-fuzz.h"

extern "C" {

std::uint32_t smaller(const std::uint32_t* key) {
  const std::vector<std::uint32_t> copy(key, key + 2);
  return std::min(copy[0], copy[1]);  // EXPECT: ct/branch
}

CT_FUZZ_SPEC(std::uint32_t, smaller, const std::uint32_t* key) { __ct_fuzz_ptr_len(key, 2, 2); }
}
