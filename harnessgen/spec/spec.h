// A spec: one target, with all that was annotated or inferred about its inputs.
#pragma once

#include <functional>

#include "harnessgen/spec/lifecycles.h"
#include "mutators/codec.h"

namespace harnessgen {

// A function of the harness that an input refers to. It stands in for a callback, or makes a call on a handle.
struct Stub {
  const Unit* unit = nullptr;    // Whose types it has.
  TypeId type = 0;               // Of the callback.
  std::string library_function;  // The allocator's function that it passes its arguments to, if any.

  std::optional<Operation> operation;
  uint32_t call = 0;  // The shape of the operation's arguments.
  const Type* handle = nullptr;
};

// It points into its program.
struct Spec {
  std::string name;
  std::string id;                        // An identifier that is unique in the program, for files and symbols.
  const Function* definition = nullptr;  // Null if the target is in an object or archive.
  const Function* annotated = nullptr;   // Its HG_SPEC, if it has one.
  const Unit* unit = nullptr;            // Where the call is made.
  const Unit* annotated_unit = nullptr;
  std::string callee;   // The expression to call; empty if `unit` does not declare the target.
  std::string problem;  // Why it has no harness; nothing below is then set.

  // Its sites are left out: they are the program's. The struct of arguments has the target's parameters, the spec's
  // further parameters, then the globals. The struct of results has the returned value, then `written`.
  Model model;
  std::vector<const Global*> written;
  std::vector<Stub> stubs;
  std::vector<Bytes> seeds;
  std::vector<Annotation> annotations;
  std::vector<const Function*> reach;  // The definition and all that it may call.
  std::vector<std::string> imports;    // The keys of the functions that those call and no source defines.
  bool has_callers = false;
  bool named = false;  // The user asked for it, by its name or by annotating it.

  const Function& signature() const { return definition ? *definition : *annotated; }
  // The members of the struct of arguments, or of a call's, in the order of their offsets. In the model, a length comes
  // after its pointer.
  std::vector<Member> arguments(uint32_t shape = 0) const;
  // How many of those the target takes.
  size_t arity() const { return signature().parameters.size(); }
};

// How one check wants its inputs.
struct Policy {
  bool only_annotated = false;         // With no names and no annotations, there are no targets.
  bool globals = true;                 // The globals that a target reads are inputs.
  bool nulls = true;                   // A pointer that the code tests may be null, and two that it compares may alias.
  bool handles = false;                // A library's own functions make its objects.
  bool every_field = false;            // Fields that the code does not seem to read get values too.
  bool float_values = false;           // Every real is a value that a float can hold.
  std::optional<Interval> magnitudes;  // A real that no assumption bounds is zero, or of such a magnitude.
  // Further globals that are inputs, and that always get a value.
  std::function<bool(const Spec&, const Global&)> varies;
};

// The specs of the named functions, where a name may be a shell pattern. With no names: the annotated functions, or
// else all. Throws for a name that matches nothing, a malformed annotation, or a named function that has a problem.
std::vector<Spec> Lower(const Program& program, const std::vector<std::string>& names, const Policy& policy = {});

// One line for each input: its name, and what values it gets.
std::vector<std::string> DescribeInputs(const Spec& spec);

}  // namespace harnessgen
