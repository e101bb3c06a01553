// Rewrites a source, with the project's headers that it includes, to compute in another precision: its types, its
// literals and its calls to the maths library. Nothing of Clang shows in this header.
#pragma once

#include <set>

#include "harnessgen/spec/program.h"

namespace harnessgen::frontend {

enum class Precision : uint8_t {
  kFloat,       // Each double becomes a float.
  kDouble,      // Each float becomes a double.
  kLongDouble,  // Both become long doubles, and literals keep their values.
};

// Code that would mean something else after the rewrite.
struct Snag {
  Place place;
  std::string reason;
};

struct Rewritten {
  std::string text;  // A source of its own, with #line directives that lead back to the user's.
  std::vector<Snag> snags;
  std::vector<Place> retyped;  // Where a variable, a field or a cast has another type now.
};

// `defined` has the keys of the functions that the sources define. Any other is in a library, and keeps its types.
Rewritten ChangePrecision(const Source& source, Precision precision, const std::set<std::string>& defined);

}  // namespace harnessgen::frontend
