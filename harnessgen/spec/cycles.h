// Keeps a model's inputs finite.
#pragma once

#include "mutators/model.h"

namespace harnessgen {

// Where making an object needs another like it, and that one again, this lets a pointer on the way be null.
void BreakCycles(std::vector<Shape>& shapes);

}  // namespace harnessgen
