// Under the cache model an index within one line, or into a table that was just read whole, is no leak.
// RUN: ct --build 'gcc -O2' --leakage cache --budget 3000x
#include <stdint.h>

#include "ct-fuzz.h"

_Alignas(64) volatile uint8_t small[64], preloaded[256], large[1024];

uint32_t look_up(uint8_t key, uint8_t block) {
  uint32_t sum = small[key & 63];
  for (int i = 0; i < 256; i += 64) sum += preloaded[i];
  sum += preloaded[key];
  sum += large[key * 4];  // EXPECT: ct/cache
  return sum + large[block];
}

CT_FUZZ_SPEC(uint32_t, look_up, uint8_t key, uint8_t block) { __ct_fuzz_public_in(block); }
