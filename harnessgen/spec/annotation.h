// One statement about a function's inputs, whichever tool's words it was written in.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace harnessgen {

struct Place {
  std::string file;
  unsigned line = 0, column = 0;

  std::string text() const { return file + ':' + std::to_string(line); }
};

// An input, or a part of one. The first step is "#N" for a parameter or a global's slot; each further one is a
// field's name, or "*" for the elements of a pointer or an array.
using Path = std::vector<std::string>;

// A long double holds every 64-bit integer and every double exactly.
struct Interval {
  long double low = -std::numeric_limits<long double>::infinity();
  long double high = std::numeric_limits<long double>::infinity();
  bool low_open = false, high_open = false;
};

struct Annotation {
  enum class Kind : uint8_t {
    kAssumption,  // Any condition, as `text`. What holds by construction is also stated by the next three.
    kRange,
    kNull,
    kNotNull,
    kNullable,
    kArray,  // Of `longest` elements, or as many as `length` says.
    kString,
    kOutput,
    kPublic,
    kDeclassified,  // The jumps at the place that `text` names.
    kSetUp,         // `text`
    kTearDown,      // `text`
    kHandle,        // Made by `text` and disposed of by `disposal`.
    kExample,
  };

  Kind kind = Kind::kAssumption;
  Place place;
  Path path, length;
  Interval range;
  uint64_t longest = 0;
  std::string text, disposal;
  std::vector<std::vector<long double>> example;  // The numbers in each argument.
};

}  // namespace harnessgen
