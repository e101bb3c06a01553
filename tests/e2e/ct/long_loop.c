// A secret may decide that a call never ends.
// RUN: ct --build 'gcc -O1' --budget 300x
// THEN: ! grep -q problem harnessgen-out/report.json
#include <stdint.h>

#include "ct-fuzz.h"

volatile uint64_t product;

void power(uint64_t exponent) {
  while (product *= 3, exponent-- > 0) continue;  // EXPECT: ct/branch
}

CT_FUZZ_SPEC(void, power, uint64_t exponent) {}
