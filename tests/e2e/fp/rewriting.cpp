// The rewrite reaches through typedefs and macros, keeps overloads apart, and gives each format its own limits.
// RUN: fp --pair precision -f hidden -f overloaded -f limits -f single --budget 2000x
// OUTPUT: limits: no flip
// OUTPUT: floats as doubles
#include <cfloat>
#include <cmath>

typedef double wide;
#define SQUARE(x) std::pow((x), 2.0)

int hidden(float a, float b) {
  const wide sum = SQUARE((wide)a) + b;
  return sum > 2;  // EXPECT: fp/branch
}

static float half(float x) { return x / 2; }
static double half(double x) { return x / 2; }

int overloaded(double a, double b) {
  return half(a * b) > half(7.0f);  // EXPECT: fp/branch
}

int limits(double a) {
  volatile double one = 1;
  return one + DBL_EPSILON > one && a < DBL_MAX;
}

int single(float a, float b) {
  return a * b > 3.0f;  // EXPECT: fp/branch
}
