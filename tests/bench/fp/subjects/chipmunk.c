#include "src/chipmunk.c"

int hull_of_four(REAL ax, REAL ay, REAL bx, REAL by, REAL cx, REAL cy, REAL dx, REAL dy) {
  cpVect points[] = {{ax, ay}, {bx, by}, {cx, cy}, {dx, dy}};
  return cpConvexHull(4, points, points, NULL, 0);
}
