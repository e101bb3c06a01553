// A comparison without jumps gives no hint of how near it came, yet the search finds the tag that it accepts.
// RUN: ct --build 'gcc -O1' --budget 3000x
// RUN: ct --build 'clang-22 -O2' --budget 3000x
// OUTPUT: verdict.c:19: the jump at .* tests a secret, but was (always|never) taken
#include <stdint.h>

#include "ct-fuzz.h"

volatile int opened;

static uint64_t mix(uint64_t x) { return (x ^ x >> 29) * 0xbf58476d1ce4e5b9 + 1; }

__attribute__((noinline)) static void sign(uint8_t* tag, uint64_t key) {
  for (int i = 0; i < 32; i++) tag[i] = (key = mix(key)) >> 56;
}

void open_box(const uint8_t* tag, uint64_t key) {
  uint8_t expected[32], difference = 0;
  if (mix(mix(mix(mix(key)))) == 77) return;
  sign(expected, key);
  for (int i = 0; i < 32; i++) difference |= expected[i] ^ tag[i];
  if (difference == 0) opened++;  // EXPECT: ct/branch
}

CT_FUZZ_SPEC(void, open_box, const uint8_t* tag, uint64_t key) {
  __ct_fuzz_ptr_len(tag, 32, 32);
  __ct_fuzz_public_in(tag);
}
