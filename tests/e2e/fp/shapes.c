// Structs whose layout differs between the builds, arrays with lengths, and results that are not returned.
// RUN: fp --pair precision --budget 2000x
// THEN: for script in harnessgen-out/findings/*/show.sh; do test "$(sh "$script" | grep -v : | sort | uniq -u)" || exit; done
#include <stddef.h>
#include <stdio.h>

struct disc {
  char colour;
  double centre[2], radius;
  int hits;
};

void shoot(struct disc* disc, double x, double y) {
  x -= disc->centre[0], y -= disc->centre[1];
  if (x * x + y * y < disc->radius * disc->radius) disc->hits = ~disc->hits;  // EXPECT: fp/branch
}

void over_budget(const double* costs, size_t count, int* over) {
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += costs[i];
  *over = sum > 10;  // EXPECT: fp/branch
}

int tripped;
void watch(double volts, double amps) {
  tripped = volts * amps > 60;  // EXPECT: fp/branch
}

void announce(double a, double b) {
  puts(a / b > 3 ? "steep" : "flat");  // EXPECT: fp/branch
}
