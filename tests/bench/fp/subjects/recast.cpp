#include "Detour/Source/DetourCommon.cpp"

int over_triangle(float x, float z, float ax, float az, float bx, float bz, float cx, float cz) {
  const float point[] = {x, 0, z}, a[] = {ax, 0, az}, b[] = {bx, 0, bz}, c[] = {cx, 0, cz};
  float height = 0;
  return dtClosestHeightPointTriangle(point, a, b, c, height);
}

int lines_cross(float ax, float az, float bx, float bz, float cx, float cz, float dx, float dz) {
  const float a[] = {ax, 0, az}, b[] = {bx, 0, bz}, c[] = {cx, 0, cz}, d[] = {dx, 0, dz};
  float s = 0, t = 0;
  return dtIntersectSegSeg2D(a, b, c, d, s, t);
}
