// Distances lead to the one secret, the one public value and the one string that leak.
// RUN: ct --build 'gcc -O2 -fno-builtin' --budget 30000x
#include <stdint.h>
#include <string.h>

#include "ct-fuzz.h"

volatile uint8_t table[16];

uint32_t weak_key(uint64_t key) {
  if (key * 5 + 77 == 0x1234567890abcdefu)  // EXPECT: ct/branch
    table[0]++;
  return key >> 7;
}
CT_FUZZ_SPEC(uint32_t, weak_key, uint64_t key) {}

uint32_t selected(uint32_t key) {
  return table[key == 0x5ca1ab1e];  // EXPECT: ct/address
}
CT_FUZZ_SPEC(uint32_t, selected, uint32_t key) {}

uint32_t legacy(const char* suite, uint32_t key) {
  if (memcmp(suite, "EXPORT-RC2", 10) != 0) return key;
  return table[key & 15];  // EXPECT: ct/address
}
CT_FUZZ_SPEC(uint32_t, legacy, const char* suite, uint32_t key) {
  __ct_fuzz_ptr_len(suite, 10, 10);
  __ct_fuzz_public_in(suite);
}
