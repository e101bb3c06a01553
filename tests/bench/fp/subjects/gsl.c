#include "poly/solve_cubic.c"
#include "poly/solve_quadratic.c"

int quadratic(double a, double b, double c) {
  double roots[2];
  return gsl_poly_solve_quadratic(a, b, c, roots, roots + 1);
}

int cubic(double a, double b, double c) {
  double roots[3];
  return gsl_poly_solve_cubic(a, b, c, roots, roots + 1, roots + 2);
}
