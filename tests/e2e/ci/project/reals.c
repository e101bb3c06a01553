// For fp: a branch that flips between float and double, and a function with none.
double root_count(double a, double b, double c) {
  if (b * b - 4 * a * c > 0) return 2;
  return 0;
}

double twice(double x) { return 2 * x; }
