// What a function's body does with its variables. Shapes are inferred from these facts.
#pragma once

#include <cstdint>
#include <string>

namespace harnessgen {

// Names a place that holds values: "KEY#0" is a function's first parameter, "KEY#r" its result, "KEY/x" a local,
// "struct s.f" a field of every such struct, "::g" a global, and a final "*" what the slot points to.
using SlotName = std::string;

inline SlotName ParameterSlot(const std::string& function, size_t index) {
  return function + '#' + std::to_string(index);
}

struct Fact {
  enum class Kind : uint8_t {
    kFlows,     // Its value is copied to `other`.
    kDerives,   // `other` gets its value, with something added.
    kScales,    // `other` gets a multiple or a part of its value.
    kUsed,      // A field or global is read.
    kAssigned,  // A field or global is written.
    kTestedForNull,
    kRequired,  // The program aborts if it is null.
    kTestedForSign,
    kReads,   // Through the pointer.
    kWrites,  // Through the pointer.
    kFreed,
    kMoved,       // The pointer is indexed or added to.
    kIndexedAt,   // With the constant `number`.
    kIndexedBy,   // With the integer `other`.
    kStrided,     // With a multiple of an integer.
    kSizedBy,     // The C library is told that it has `other` bytes.
    kString,      // The C library takes it as a string.
    kEndsAtZero,  // Its characters are tested for zero.
    kCompared,    // For equality with the pointer `other`.
    kOrdered,     // It is ordered against, or subtracted from, `other`: two pointers or two integers.
    kCast,        // To a pointer to the type `number` of the function's unit.
    kEscapes,     // To code that cannot be seen.
    kPassed,      // This parameter of the function `other`, defined elsewhere if at all, is given a pointer.
  };

  Kind kind = Kind::kUsed;
  SlotName slot;
  std::string other;
  int64_t number = 0;
};

}  // namespace harnessgen
