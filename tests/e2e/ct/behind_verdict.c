// Only two secrets that both pass a declassified comparison show the leak behind it.
// RUN: ct --build 'gcc -O2' --budget 3000x
#include <stdint.h>

#include "harnessgen.h"

volatile uint8_t table[256];

int open_box(const uint8_t* tag, const uint8_t* expected) {
  int difference = 0;
  for (int i = 0; i < 16; i++) difference |= tag[i] ^ expected[i];
  int forged = difference != 0;
  HG_DECLASSIFY(forged);
  if (forged) return -1;
  return table[tag[0]];  // EXPECT: ct/address
}

HG_SPEC(int, open_box, const uint8_t* tag, const uint8_t* expected) {
  HG_ARRAY(tag, 16, 16);
  HG_ARRAY(expected, 16, 16);
}
