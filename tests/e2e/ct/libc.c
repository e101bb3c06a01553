// A leak in a modelled function belongs to the line that calls it, and the allocator's state is no secret.
// RUN: ct --build 'gcc -O2 -fno-builtin' --budget 2000x
// RUN: ct --build 'clang-22 -O1 -fno-builtin -fno-plt' --budget 2000x
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "ct-fuzz.h"

static void* (*const volatile wipe)(void*, int, size_t) = memset;

uint64_t handle(const char* secret, uint8_t used, uint64_t divisor) {
  char* copy = calloc(3, 32);
  memcpy(copy, secret, 16);
  copy = realloc(copy, 400);
  uint64_t sum = strlen(copy);                                     // EXPECT: ct/branch
  memcpy(copy + 32, secret, used & 15);                            // EXPECT: ct/branch
  memset(copy + (used >> 4), 0, 4);                                // EXPECT: ct/address
  sum += ((unsigned __int128)divisor << 64) / (divisor | 1) >> 1;  // EXPECT: ct/variable-time
  wipe(copy, used, 96);
  free(copy);
  return sum;
}

CT_FUZZ_SPEC(uint64_t, handle, const char* secret, uint8_t used, uint64_t divisor) {
  __ct_fuzz_ptr_len(secret, 16, 16);
}
