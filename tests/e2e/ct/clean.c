// A clean verdict says what was explored. Tables made on first use, heap, threads' variables and errno are no leaks.
// RUN: ct --build 'gcc -O1 -fPIC' --budget 3000x
// RUN: ct --build 'gcc -O1 -fPIC -fno-plt' --budget 1000x
// RUN: ct --build 'clang-22 -O1 -masm=intel' --budget 3000x --engine afl
// OUTPUT: no leak in [0-9,]+ pairs of calls
// OUTPUT: clean.c:29: the jump at digest\+0x[0-9a-f]+ was (never|always) taken
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "ct-fuzz.h"

static uint32_t* constants;
__thread unsigned calls;
volatile int never;

uint32_t digest(const uint8_t* key, size_t length) {
  if (!constants) {
    constants = malloc(64 * sizeof *constants);
    for (int i = 0; i < 64; i++) constants[i] = i * 0x9e3779b9;
  }
  uint8_t copy[64];
  memcpy(copy, key, length);
  uint32_t sum = ++calls;
  for (size_t i = 0; i < length; i++) sum = sum * 33 + (copy[i] ^ constants[i]);
  errno = 0;

  if (never) abort();
  return sum;
}

CT_FUZZ_SPEC(uint32_t, digest, const uint8_t* key, size_t length) {
  __ct_fuzz_ptr_len(key, length, 64);
  __ct_fuzz_public_in(length);
}
