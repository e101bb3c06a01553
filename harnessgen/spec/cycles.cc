#include "harnessgen/spec/cycles.h"

namespace harnessgen {
namespace {

enum class Visit : uint8_t { kNotYet, kUnderWay, kFinite };

// Whether the simplest value of the shape can be made without one of those that are under way.
bool MakeFinite(std::vector<Shape>& shapes, uint32_t index, std::vector<Visit>& visits) {
  if (visits[index] != Visit::kNotYet) return visits[index] == Visit::kFinite;
  visits[index] = Visit::kUnderWay;
  Shape& shape = shapes[index];
  bool finite = true;
  for (const Member& member : shape.members) {
    finite &= MakeFinite(shapes, member.shape, visits);
    if (shape.kind == Kind::kUnion) break;
  }
  const bool pointer = shape.kind == Kind::kPointer && !shape.nullable && !shape.closes && !shape.output;
  if ((pointer || shape.kind == Kind::kArray) && shape.min_count > 0)
    finite = MakeFinite(shapes, shape.element, visits);
  if (pointer && !finite) finite = shape.nullable = true;
  visits[index] = finite ? Visit::kFinite : Visit::kNotYet;
  return finite;
}

}  // namespace

void BreakCycles(std::vector<Shape>& shapes) {
  std::vector<Visit> visits(shapes.size());
  for (uint32_t index = 0; index < shapes.size(); ++index) MakeFinite(shapes, index, visits);
}

}  // namespace harnessgen
