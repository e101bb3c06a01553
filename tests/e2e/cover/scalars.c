// RUN: cover --budget 5000x
// RUN: cover --budget 5000x --engine afl
// RUN: cover --budget 5000x --sanitize none --strategy avm,typed
// OUTPUT: \n24 of 24 branch outcomes in 3 functions
// THEN: cc -Wall -Wextra -Werror harnessgen-out/tests/reals_test.c -o test && ./test
// THEN: sed -i 's/return 41;/return 40;/' scalars.c && cc harnessgen-out/tests/reals_test.c -o test && ! ./test
// THEN: grep -q '^BRH:24' harnessgen-out/coverage.info && grep -q '^"reals",' harnessgen-out/coverage.csv
#include <stdbool.h>
#include <stdint.h>

enum unit { METRE = 3, MILE = 1609, PARSEC = 70000 };

int integers(int64_t a, uint16_t b, bool c) {
  if (a == 3 * (int64_t)b + 1000003 && b > 60000) return c ? 1 : 2;
  return 0;
}

int reals(double x, float y, long double z) {
  if (x * 0.25 == 1234.5) return 41;
  if (y != y) return 2;
  if (z > 1e100L && z < 1.0001e100L) return 3;
  return 0;
}

static int labelled(enum unit unit, __int128 wide) {
  switch (unit) {
    case METRE:
      return 1;
    case MILE:
      return wide < 0 ? 2 : 3;
    case PARSEC:
      return 4;
  }
  if (wide >> 64 == 77) return 5;
  return unit == 12 ? 6 : 0;
}
