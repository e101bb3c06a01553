// A spec runs, so it can make any expression public, and assumptions can tie secrets down.
// RUN: ct --build 'gcc -O1' --budget 20000x
#include <stdint.h>

#include "ct-fuzz.h"

volatile uint8_t table[256];

int record(const uint8_t* bytes, uint32_t word) {
  int sum = table[bytes[1]];
  sum += table[word >> 24];
  sum += table[bytes[2]];   // EXPECT: ct/address
  sum += table[word & 15];  // EXPECT: ct/address
  return sum;
}

CT_FUZZ_SPEC(int, record, const uint8_t* bytes, uint32_t word) {
  __ct_fuzz_ptr_len(bytes, 4, 4);
  for (int i = 0; i < 2; i++) __ct_fuzz_public_in(bytes[i]);
  __ct_fuzz_public_in(word >> 24);
}

int residue(uint32_t key) {
  int sum = table[key % 1009];
  return sum + table[key >> 10 & 255];  // EXPECT: ct/address
}

CT_FUZZ_SPEC(int, residue, uint32_t key) { CT_FUZZ_ASSUME(key % 1009 == 7); }

int either(uint32_t key) {
  CT_FUZZ_ASSUME(key == 3 || table[0] + key == 900);
  return key * 3;
}

CT_FUZZ_SPEC(int, either, uint32_t key) {}
