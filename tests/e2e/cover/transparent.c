// Probes change nothing: the tests assert what the probed build computed, and all of them hold without probes.
// RUN: cover --budget 3000x -- -fwrapv
// THEN: ! grep -q notes harnessgen-out/report.json
// THEN: test "$(grep -c 'EXPECT(result' harnessgen-out/tests/tricky_test.c)" = "$(grep -c '^static void test_[0-9]' harnessgen-out/tests/tricky_test.c)"
// OUTPUT: tricky: (\d+) of
#include <string.h>

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define KIND(x) _Generic((x), int: 1, default: 2)

struct bits {
  int small : 3;
  unsigned wide : 31;
};

long tricky(int a, unsigned b, float f, struct bits bits, signed char c) {
  long sum = KIND(a < b) + sizeof(a++ < 0);
  if (a < b) sum += 2;  // Compared as unsigned.
  if (bits.wide > -1) sum += 4;
  if (f == 0.1) sum += 8;  // Compared as double.
  if (!(f < 1) && !(f >= 1)) sum += 16;
  if (c == 200 || bits.small < 0) sum += 32;
  sum += LARGER(a++, 3) * 64L;
  sum += (a ?: 5) * 3L;
  switch (c) {
    case -5 ... 5:
      sum++;
    default:
      sum += strcmp("b", c > 0 ? "a" : "c") > 0;
  }
  return sum + a;
}
