// Each kind of decision is found, with either compiler.
// RUN: fp -f '*' --pair precision --budget 2000x
// RUN: fp -f '*' --pair precision --budget 2000x --build clang-22 --seed 2
#include <math.h>

int parallel(double ax, double ay, double bx, double by) {
  return ax * by - ay * bx == 0;  // EXPECT: fp/branch
}

int on_circle(double x, double y) {
  return fabs(x * x + y * y - 2) < 1e-3;  // EXPECT: fp/branch
}

int slices(double width) {
  Austin__Assume(2, width >= 0.05, width <= 0.5);
  int count = 0;
  for (double at = 0; at < 3; at += width) ++count;  // EXPECT: fp/branch
  return count;
}

int cents(double price, double rate) {
  return (int)(price * rate);  // EXPECT: fp/branch
}

double cell(double x, double size) {
  return floor(x / size);  // EXPECT: fp/branch
}

int differ(double a, double b, double c) {
  if (a * b - c) return 1;  // EXPECT: fp/branch
  return 0;
}

static int above(double value, double mark) {
  return value > mark;  // EXPECT: fp/branch
}

int alarms(double a, double b, double c, double d) {
  const int first = above(a * b, 7);
  return first + 2 * (c + d < -3);  // EXPECT: fp/branch
}

double heading(double rate, double time) {
  return fmod(rate * time, 360);  // EXPECT: fp/branch
}

double offset(double a, double b, int period) {
  return remainder(a * b, period);  // EXPECT: fp/branch
}

double bearing(double a, double b) {
  return atan2(a * b - 1, -1);  // EXPECT: fp/branch
}

int hits(double a, double b, double c) {
  if (a * b - c < 0) return 0;  // EXPECT: fp/branch
  return sqrt(a * b - c) <= 1e9;
}
