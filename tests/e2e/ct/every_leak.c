// Each leak is reported, also one that no two secrets reach on the same path. What only follows a branch is not.
// RUN: ct --build 'gcc -O1' --budget 3000x
// RUN: ct --build 'clang-22 -O0' --budget 3000x --engine afl
#include <stdint.h>

#include "ct-fuzz.h"

volatile uint8_t table[256], steps[16];

uint32_t process(uint8_t key, uint8_t other, uint8_t block) {
  unsigned ones = 0;
  for (int bit = 0; bit < 8; bit++) {
    if (key >> bit & 1)  // EXPECT: ct/branch
      steps[ones++] = 1;
  }
  uint32_t sum = steps[ones];
  sum += table[block];
  sum += table[key];            // EXPECT: ct/address
  sum += 1000u / (other | 1u);  // EXPECT: ct/variable-time
  return sum;
}

CT_FUZZ_SPEC(uint32_t, process, uint8_t key, uint8_t other, uint8_t block) { __ct_fuzz_public_in(block); }
