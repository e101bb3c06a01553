// RUN: ct --build 'gcc -O2' --budget 2000x
// OUTPUT: goes to (twice|thrice)
#include "ct-fuzz.h"

static int twice(int x) { return 2 * x; }
static int thrice(int x) { return 3 * x; }

int dispatch(unsigned key, int x) {
  const unsigned long a = (unsigned long)twice, b = (unsigned long)thrice;
  int (*chosen)(int) = (int (*)(int))(a ^ ((a ^ b) & -(unsigned long)(key & 1)));
  __asm__("" : "+r"(chosen));
  return chosen(x) + 1;  // EXPECT: ct/branch
}

CT_FUZZ_SPEC(int, dispatch, unsigned key, int x) {}
