// Only the build with fast math flushes to zero. Its probes must not bring back the test that it folds away.
// RUN: fp --pair fast-math --range tiny=1e-25:1e-15 --budget 2000x
// OUTPUT: add -fno-finite-math-only to build 2
#include <math.h>

int underflows(float tiny) {
  volatile float square = tiny * tiny;
  return square == 0;  // EXPECT: fp/branch
}

int undefined(double a, double b) {
  return isnan(a / b) ? -1 : 0;  // EXPECT: fp/branch
}
