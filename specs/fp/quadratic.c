/* How many real roots a x^2 + b x + c has. With TYPE as float, a small discriminant rounds to zero.

     harnessgen fp quadratic.c -f real_roots --build 'cc -DTYPE=float' --build 'cc -DTYPE=double'

     cc -DTYPE=float quadratic.c -o single && cc -DTYPE=double quadratic.c -o double
     harnessgen fp single double --start 0.5,0.125,0.0078125 */
#include <stdlib.h>

int real_roots(TYPE a, TYPE b, TYPE c) {
  const TYPE under_root = b * b - 4 * a * c;
  if (under_root < 0) return 0;
  if (under_root == 0) return 1;
  return 2;
}

int main(int argc, char** argv) { return argc == 4 ? real_roots(atof(argv[1]), atof(argv[2]), atof(argv[3])) : 64; }
