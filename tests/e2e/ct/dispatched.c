// The loader chooses among clones of this function, with code that has probes too.
// RUN: ct --build 'gcc -O2' --budget 5000x
// THEN: ! grep -q problem harnessgen-out/report.json
#include "ct-fuzz.h"

volatile int count;

__attribute__((target_clones("avx2", "default"))) void tally(double key) {
  if (key * 3 + 1 == 31415.5) count++;  // EXPECT: ct/branch
}

CT_FUZZ_SPEC(void, tally, double key) {}
