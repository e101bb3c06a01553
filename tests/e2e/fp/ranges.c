// Adding one is lost in float only far outside the default range.
// RUN: fp --pair precision --budget 2000x --range 1e6:1e9
// RUN: fp --pair precision --budget 2000x --range ticks=1e6:1e9 --engine afl
// RUN: fp --pair precision --budget 2x --range ticks=0:1e9 --start 33554432
// THEN: harnessgen fp ranges.c --pair precision --budget 5000x -o usual
int advances(double ticks) {
  return ticks + 1 > ticks;  // EXPECT: fp/branch
}
