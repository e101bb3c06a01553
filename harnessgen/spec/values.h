// An input as a person reads it, and as C.
#pragma once

#include "harnessgen/spec/spec.h"

namespace harnessgen {

// "f(n = 3, text = "ab")". Long arrays are cut short unless `whole`.
std::string ShowCall(const std::string& function, const Model& model, ByteView input, bool whole = false);

// A scalar as a C expression of exactly that value.
std::string ScalarLiteral(const Shape& shape, Ordinal value);

// Statements that make one input's arguments.
struct Construction {
  std::vector<std::string> statements;  // The spec's set-up is among them.
  std::string call;                     // An expression.
  std::vector<std::string> cleanup;
  std::vector<std::string> objects;  // The variable that holds each of the sample's objects, or empty.
};

// Objects for which `on_heap` is set are allocated, so that the target can free them. With `exact`, all are, at exactly
// their size, so that a sanitizer sees any access outside them.
Construction Construct(const Spec& spec, ByteView input, const std::vector<bool>& on_heap = {}, bool exact = false);

// A file that includes the target's source, and defines the stubs and helpers that constructions need, up to where
// they can follow. It needs nothing of harnessgen.
std::string Prologue(const Spec& spec);

}  // namespace harnessgen
