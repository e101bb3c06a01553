// Calls FUNCTION, which takes one real or two, on random numbers of ordinary size.
#include <math.h>
#include <stdlib.h>

double FUNCTION(double, double);

static double any(void) { return ldexp(2 * drand48() - 1, (int)(lrand48() % 16) - 4); }

int main(void) {
  srand48(1);
  for (int i = 0; i < 2000; i++) FUNCTION(any(), any());
  return 0;
}
