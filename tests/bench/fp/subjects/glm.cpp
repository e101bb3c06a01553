#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/intersect.hpp>

int ray_hits_ball(REAL x, REAL y, REAL z, REAL squared_radius) {
  using Vector = glm::vec<3, REAL>;
  REAL distance = 0;
  return glm::intersectRaySphere(Vector(0), Vector(0, 0, 1), Vector(x, y, z), squared_radius, distance);
}
