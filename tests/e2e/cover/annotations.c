// RUN: cover --budget 5000x
// OUTPUT: ranged: 5 of 6
// OUTPUT: sum: 4 of 4
// OUTPUT: peek: 2 of 2
// THEN: cc -Iharnessgen-out/tests harnessgen-out/tests/peek_test.c -o test && ./test
#include <ct-fuzz.h>
#include <harnessgen.h>
#include <stdlib.h>

int ranged(int a, int* p) {
  Austin__Assume(2, a > 5, a < 10);
  Austin__Assume__Array(3, p);
  if (a > 100) abort();
  return p[2] == a && p[0] == -a ? 1 : 0;
}

int sum(const short* values, int n) {
  int total = 0;
  for (int i = 0; i < 2 * n; i += 2) total += values[i / 2];
  return total == 4000 ? 1 : 0;
}

CT_FUZZ_SPEC(int, sum, const short* values, int n) {
  __ct_fuzz_ptr_len(values, n, 4);
  CT_FUZZ_ASSUME(n % 2 == 0);
}

int peek(int* cell) { return *cell == 99 ? 1 : 0; }

HG_SPEC(int, peek, int* cell, int content) {
  HG_HANDLE(cell, malloc(sizeof *cell), free(cell));
  HG_SETUP(*cell = content);
}
