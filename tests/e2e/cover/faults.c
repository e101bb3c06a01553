// RUN: cover --budget 5000x
// OUTPUT: divides\(a = \S+, b = 1234567\)
// THEN: harnessgen show harnessgen-out/findings/cover-crash-*/ | grep -q 'b = 1234567'
// THEN: cc harnessgen-out/tests/leaves_test.c -o test && ./test
// THEN: sed -i 's/b - 1234567/7/; s/i <= 8/i < 8/' faults.c && test "$(for finding in harnessgen-out/findings/*/; do harnessgen replay $finding; done | grep -c 'no longer fails')" = 2
#include <setjmp.h>
#include <stdlib.h>

int divides(int a, unsigned b) { return a / (b - 1234567); }  // EXPECT: cover/crash

int indexes(unsigned i) {
  static int table[8];
  return i <= 8 ? table[i] : 0;  // EXPECT: cover/crash
}

int frees(int x) {
  int* cell = malloc(sizeof *cell);
  *cell = x;
  if (x == 90210) free(cell);
  return *cell;  // EXPECT: cover/crash
}

int recurses(unsigned x) { return x == 31337 ? recurses(x) + 1 : 0; }  // EXPECT: cover/crash

void spins(unsigned x) {
  while (x == 777) x = x * x / 777;  // EXPECT: cover/hang
}

// Neither is a fault.
int leaves(int x) {
  jmp_buf back;
  if (setjmp(back)) return 1;
  if (x == 5) longjmp(back, 1);
  if (x == 6) exit(3);
  return 0;
}

// Nothing says how long the matrix is, so a short one is no finding.
double corner(const double* matrix, unsigned char stride) { return matrix[3 * stride + 3]; }
