// For cover: a crash that two targets meet, another in a function of its own, and a branch that nothing takes.
#include <assert.h>

static int ratio(int total, int parts) { return total / (parts - 4099); }

int average(int total, int count) {
  if (count <= 0) return 0;
  return ratio(total, count);
}

int kind_of_triangle(int a, int b, int c) {
  if (a <= 0 || b <= 0 || c <= 0) return -1;
  if (a == b && b == c) return 3;
  if (a == b || b == c || a == c) return 2;
  if (a < 0) return 9; /* </script><b>never</b> */
  return 1;
}

int checked(unsigned code) {
  unsigned mixed = code * 3u;
  if (code > 100) assert(mixed != 370371u);
  return (int)(mixed & 7);
}
