// Findings are sorted by consequence, and a hang or a crash in one build does not end the search.
// RUN: fp -f '*' --build 'gcc -O1 -DREAL=float' --build 'gcc -O1 -DREAL=double' --budget 2000x
// OUTPUT: (?s)build 1 hangs.*build . crashes.*is not finite.*result changes.*result jumps by
// OUTPUT: `a \* b > c` flips, but the results differ by no more than rounding
#include <math.h>
#include <stdlib.h>

REAL fee(REAL a, REAL b) {
  return a * b > 3 ? a * b + 100 : a * b;  // EXPECT: fp/branch
}

REAL larger(REAL a, REAL b, REAL c) { return a * b > c ? a * b : c; }

REAL ratio(REAL a, REAL b) {
  return a * b > 3 ? NAN : 1;  // EXPECT: fp/branch
}

int checked(REAL a, REAL b) {
  if (a * b > 3) abort();  // EXPECT: fp/branch
  return 0;
}

int climbs(REAL start, REAL a, REAL b) {
  Austin__Assume(2, start >= 16777000, start <= 16777300);
  const REAL end = start + 16;
  for (volatile REAL at = start; at < end;) at += 1;  // EXPECT: fp/branch
  return a * b > 3;                                   // EXPECT: fp/branch
}
