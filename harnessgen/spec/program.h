// What the front end read from the sources, as plain data.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harnessgen/spec/annotation.h"
#include "harnessgen/spec/fact.h"
#include "harnessgen/toolchain/sources.h"
#include "mutators/model.h"

namespace harnessgen {

using TypeId = uint32_t;  // An index into the types of a unit.

struct Type {
  enum class Kind : uint8_t {
    kVoid,
    kInteger,
    kReal,
    kComplex,
    kStruct,
    kUnion,
    kArray,
    kPointer,
    kReference,
    kFunction,
    kStream,     // FILE
    kContainer,  // A string, vector, view, span, optional or unique_ptr of the C++ library.
    kOpaque,     // Declared but not defined.
    kClass,      // Only its constructors can make one.
    kUnsupported,
  };
  struct Field {
    std::string name;
    TypeId type = 0;
    uint64_t bit_offset = 0;
    unsigned bit_width = 0;  // Of a bit-field.
    SlotName slot;
  };

  Kind kind = Kind::kUnsupported;
  Form form = Form::kPlain;
  std::string spelling;  // As the user wrote it, unqualified, with @ where a variable's name goes.
  std::string key;       // Equal for two spellings of one type.
  uint64_t size = 0, alignment = 1;
  bool is_signed = false;
  bool to_const = false;   // A pointer or reference through which nothing is written.
  bool in_header = false;  // A struct that the library's users can see.
  bool is_std = false;     // A struct of the C++ library, whose own code may read any field.
  enum class Holding : uint8_t { kRange, kOptional, kOwner } holding = Holding::kRange;  // Of a container.
  TypeId element = 0;                                                                    // Also a function's result.
  uint64_t count = 0;
  std::vector<Field> fields;
  std::vector<Label> labels;
  std::vector<TypeId> parameters;
  std::vector<TypeId> bases;  // The public ones, direct or not.
  bool deletable = false;     // It has a public destructor.
  bool variadic = false;
};

struct Parameter {
  std::string name;
  TypeId type = 0;
  uint64_t declared_count = 0;   // int a[4]
  int32_t declared_length = -1;  // int a[n]: which parameter n is.
};

struct Function {
  // A method has its object as its last parameter. A constructor's result is a pointer, as `new` gives it.
  enum class Role : uint8_t { kPlain, kMethod, kConstructor };

  std::string name;        // With its namespaces.
  std::string key;         // Unique in the program.
  std::string expression;  // What calls it from the end of its unit.
  Place place;
  unsigned last_line = 0;
  size_t unit = 0;
  std::vector<Parameter> parameters;
  TypeId result = 0;
  bool is_static = false, in_header = false;
  Role role = Role::kPlain;
  bool overloaded = false;  // A method or constructor that the types of its arguments have to select.
  std::string obstacle;     // Why no harness can call it, whatever its parameters are.

  uint32_t first_site = 0, end_site = 0;
  std::vector<std::string> callees;  // The keys of the functions that it calls or takes the address of.
  std::vector<Fact> facts;
  std::vector<Annotation> annotations;
  std::vector<unsigned> precondition_lines;  // Of the assertions that it opens with.
  bool loops = false;

  // Constants that it mentions.
  std::vector<Ordinal> integers;
  std::vector<double> reals;
  std::vector<std::string> words;
};

// A variable at file scope that is not const.
struct Global {
  std::string name;
  SlotName slot;
  TypeId type = 0;
  bool is_static = false, initialised = false;
};

struct SiteSource {
  Place place;
  std::string text;                 // The condition, as written.
  std::vector<std::string> labels;  // Of a switch's cases.
};

struct Unit {
  Source source;
  std::vector<Type> types;
  std::vector<Global> globals;
  std::vector<std::string> headers;             // The project's own that it includes.
  std::string system_headers;                   // Text that changes when one of the others does.
  std::map<std::string, std::string> declared;  // The expression for each function that it declares, by name.
  bool includes_annotations = false;            // It needs harnessgen.h.
  // The source with macros expanded and probes added. It compiles with `source.flags` once HG_FIRST_SITE is defined.
  std::string probed;
  uint32_t first_site = 0;
};

struct Program {
  std::vector<Unit> units;
  std::vector<Function> functions;  // Those that are defined.
  std::vector<Site> sites;
  std::vector<SiteSource> site_sources;
  std::map<std::string, std::string> unread;  // Each listed source that does not compile, and why.
};

// The functions that HG_SPEC and HG_SEEDS define have these prefixes. A spec's `result` is its target's.
inline constexpr std::string_view kSpecPrefix = "hg_spec_", kSeedsPrefix = "hg_seeds_";

// Without its namespaces and classes.
std::string_view Unqualified(std::string_view name);

// A declaration of `name`, or with none the type alone.
std::string Declare(std::string_view spelling, std::string_view name = "");

}  // namespace harnessgen
