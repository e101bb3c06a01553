// A call into a library without probes makes the run inconclusive, also when that library calls back.
// RUN: ct --build 'gcc -O2' --budget 500x
// ERROR: unobserved.c:12.*qsort
#include <stdlib.h>

#include "ct-fuzz.h"

static int equal(const void* a, const void* b) { return 0; }

int sort(int* values) {
  values[0]++;
  qsort(values, 2, sizeof *values, equal);
  return values[0];
}

CT_FUZZ_SPEC(int, sort, int* values) { __ct_fuzz_ptr_len(values, 2, 2); }
