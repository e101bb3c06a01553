// What is declassified, in the code or in the spec, is no leak. What comes from other secrets still is.
// RUN: ct --build 'gcc -O1' --budget 3000x
// RUN: ct --build 'clang-22 -O0' --budget 3000x
#include <stdint.h>

#include "harnessgen.h"

volatile uint8_t table[256];

int open_box(const uint8_t* tag, const uint8_t* guess, uint8_t key) {
  uint8_t difference = 0;
  for (int i = 0; i < 2; i++) difference |= tag[i] ^ guess[i];
  int forged = (difference + 255) >> 8;
  HG_DECLASSIFY(forged);
  if (forged) return table[1];
  return table[key];  // EXPECT: ct/address
}

HG_SPEC(int, open_box, const uint8_t* tag, const uint8_t* guess, uint8_t key) {
  HG_ARRAY(tag, 2, 2);
  HG_ARRAY(guess, 2, 2);
  HG_PUBLIC(guess);
}

static uint32_t below_modulus(uint32_t* state) {
  do *state = *state * 0x2545f491 + 1;
  while (*state >> 20 >= 3329);
  return *state >> 20;
}

uint32_t sample(uint32_t seed) {
  uint32_t sum = 0;
  for (int i = 0; i < 8; i++) sum += below_modulus(&seed) + table[i];
  return sum + table[seed >> 24];  // EXPECT: ct/address
}

HG_SPEC(uint32_t, sample, uint32_t seed) { HG_DECLASSIFY_BRANCH("below_modulus"); }
