// One key alone fits each public tag, so no pair can confirm the leak behind the comparison. That is no clean verdict.
// RUN: ct --build 'gcc -O1' --budget 1000x
// ERROR: unwitnessed.c:14: this seems to depend on a secret
#include <stdint.h>

#include "harnessgen.h"

volatile uint8_t table[256];

int open_box(uint32_t tag, uint32_t key) {
  int forged = tag != key * 0x9e3779b9;
  HG_DECLASSIFY(forged);
  if (forged) return -1;
  return table[key >> 24];
}

HG_SPEC(int, open_box, uint32_t tag, uint32_t key) { HG_PUBLIC(tag); }
