// Decides which of a function's parameters, or of a struct's fields, say how long a pointer among them is.
#pragma once

#include "harnessgen/spec/usage.h"

namespace harnessgen {

struct Sibling {
  std::string name;
  const Type* type = nullptr;
  const Type* pointee = nullptr;  // Of a pointer.
  SlotName slot;
  bool settled = false;  // An annotation says what it is.
};

struct Pairing {
  size_t pointer = 0;
  size_t limit = 0;  // An integer that counts its elements, or a pointer to their end.
  bool certain = false;
};

std::vector<Pairing> InferLengths(const std::vector<Sibling>& siblings, Usages& usages);

// Whether an integer among the siblings, other than number `length`, picks an element of the pointer.
bool IndexedBySibling(const std::vector<Sibling>& siblings, size_t pointer, size_t length, Usages& usages);

}  // namespace harnessgen
