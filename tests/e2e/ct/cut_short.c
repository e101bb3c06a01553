// Code that only crashing calls reach has not been checked. A precondition that other calls meet hides nothing.
// RUN: ct --build 'gcc -O1' --budget 300x
// ERROR: could not check crashing: cut_short.c:1[67]: every call that came here crashed
// OUTPUT: guarded .*: no leak
#include <assert.h>
#include <stdint.h>

#include "ct-fuzz.h"

volatile uint8_t table[256];
int* volatile context;

int crashing(uint8_t key, unsigned length) {
  if (length == 0) return 0;

  *context = 1;
  return table[key];
}

CT_FUZZ_SPEC(int, crashing, uint8_t key, unsigned length) { __ct_fuzz_public_in(length); }

int guarded(uint8_t key, unsigned length) {
  assert(length < 256);
  return key ^ table[length];
}

CT_FUZZ_SPEC(int, guarded, uint8_t key, unsigned length) { __ct_fuzz_public_in(length); }
