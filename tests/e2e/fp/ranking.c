// A helper's flip is one finding for all its callers, and one that changes only a counter of work comes last.
// RUN: fp -f east -f west -f halves --pair precision --budget 1000x
// OUTPUT: (?s)jumps by 360.*through +(east|west).*only counters of work differ.*2 findings
static double wrapped(double angle) {
  return angle > 7 ? angle - 360 : angle;  // EXPECT: fp/branch
}

double east(double a, double b) { return wrapped(a * b); }
double west(double a, double b) { return wrapped(a / b); }

void halves(double a, double b, int* iterations) {
  *iterations = 1 + (a * b > 3);  // EXPECT: fp/branch
}
