// Shapes: the valid values of a target's arguments, and where they go in memory.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace harnessgen {

// A scalar as a point on a line. An integer is its value. A real is its distance from zero in ULPs, with the
// infinities and then the NaNs at the ends, and -1 for negative zero.
using Ordinal = __int128;

enum class Kind : uint8_t {
  kZero,  // Left zero: the code never reads it, or a spec makes it.
  kInteger,
  kReal,
  kLength,  // The number of elements that the member's leader points to.
  kEnd,     // A pointer just past the elements that the member's leader points to.
  kStruct,
  kUnion,
  kArray,
  kPointer,
};

// How many elements a pointer points to.
enum class Extent : uint8_t {
  kFixed,     // Always min_count.
  kCounted,   // Any number within the limits; a kLength or kEnd member tells the code.
  kFollower,  // As many as the member's leader.
  kString,    // Any number within the limits, then a zero.
  kGuessed,   // Nothing says. It grows when the code goes past its end.
};

// What a value means beyond its kind: how it is written, and what a pointer stands for.
enum class Form : uint8_t {
  kPlain,
  kBool,
  kCharacter,
  kEnum,
  kWide,       // A 128-bit integer, as a struct of two halves.
  kComplex,    // A struct of two reals.
  kCallback,   // A function pointer. The elements are what its stub returns, in turn.
  kStream,     // A FILE*. The elements are the file's content.
  kContainer,  // A container of the C++ library, as a struct of a pointer and a length.
  kSigned,     // An integer that is its leader's length, unless that is zero: then it may be negative.
  kHandle,     // An object that its library makes. The element is a struct of calls: one to make it, more to change it.
  kCall,       // A struct of a call's arguments, with the function's name as its spelling; or a union of such.
  kEither,     // A union of a handle and of a pointer to a struct that is made field by field.
  kGlobal,     // The element is stored in a global variable; null leaves the variable as the program starts it.
};

struct Member {
  std::string name;  // Empty for an anonymous struct or union.
  uint32_t shape = 0;
  uint32_t offset = 0;
  uint8_t bit_offset = 0, bit_width = 0;  // A bit-field has a width.
  int32_t leader = -1;                    // An earlier member whose length this one shares or states.
};

struct Label {
  std::string name;
  Ordinal value = 0;
};

struct Shape {
  Kind kind = Kind::kZero;
  Form form = Form::kPlain;
  uint32_t size = 0;       // Bytes in memory.
  std::string spelling;    // The C type, with @ where a variable's name goes.
  bool is_public = false;  // For ct: both calls get the same value. A pointer's elements have their own flag.

  // Scalars.
  uint8_t width = 0;  // Bytes in an input. A real takes 4 or 8, whatever its size.
  bool is_signed = false;
  Ordinal low = 0, high = 0;
  Ordinal least = 0;    // Magnitudes between zero and this are left out.
  bool cursor = false;  // A field that indexes its own struct's memory, so an unstated invariant likely bounds it.
  std::vector<Label> labels;

  // Structs and unions.
  std::vector<Member> members;

  // Arrays and pointers.
  uint32_t element = 0;
  uint32_t min_count = 1, max_count = 1;

  // Pointers.
  Extent extent = Extent::kFixed;
  uint32_t pointee = 0;          // Equal for pointers to the same C type.
  uint32_t stub = 0;             // kCallback, and a struct that is a kCall: which of the harness's stubs.
  bool nullable = false;         // It may be null.
  bool aliasable = false;        // It may point to an earlier object.
  bool closes = false;           // In place of null it points back to an enclosing object, which ends a recursive type.
  bool output = false;           // The code only writes the elements, so they start as zeros.
  bool written = false;          // The code may write the elements.
  bool certain = false;          // The extent is promised, so an access outside it is the code's fault.
  bool null_is_certain = false;  // The target itself provides for null.

  bool alias_is_certain = false;  // It provides for an alias.
  bool may_need_one = false;      // Nothing says that it may have no elements.
  bool consumed = false;          // kHandle: the code may free it or keep it, so the harness does not destroy it.

  bool invented = false;  // The code uses it, but the harness has only zeros or a stub to give.

  bool scalar() const { return kind == Kind::kInteger || kind == Kind::kReal; }
  bool tagged() const { return nullable || aliasable || closes; }
  bool counted() const { return extent != Extent::kFixed; }
  // The code may take it for longer than its count says, so zeros can be added behind its end.
  bool roomy() const { return counted() && extent != Extent::kGuessed && !certain; }
};

}  // namespace harnessgen
