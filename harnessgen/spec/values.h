// An input as a person reads it, and as C.
#pragma once

#include "harnessgen/spec/spec.h"

namespace harnessgen {

// "f(n = 3, text = "ab")". Long arrays are cut short unless `whole`.
std::string ShowCall(const std::string& function, const Model& model, ByteView input, bool whole = false);

std::string ShowScalar(const Shape& shape, Ordinal value);

// A scalar as a C expression of exactly that value. An infinity or a NaN needs the prologue.
std::string ScalarLiteral(const Shape& shape, Ordinal value);

// The parts of a struct or union in a sample, each with its member, in the order of their offsets.
std::vector<std::pair<const Member*, uint32_t>> MembersOf(const Codec& codec, const Sample& sample, uint32_t field);

// The bytes that the elements of a pointer or an array are, if each is one byte.
std::optional<std::string> BytesOf(const Codec& codec, const Sample& sample, uint32_t field);

// Statements that make one input's arguments.
struct Construction {
  std::vector<std::string> statements;  // The spec's set-up is among them.
  std::string call;                     // An expression.
  std::vector<std::string> cleanup;
  // The variable that holds each of the sample's objects, with "[]" after it if it has elements; or empty.
  std::vector<std::string> objects;
};

// Objects for which `on_heap` is set are allocated, so that the target can free them. With `exact`, all are, at exactly
// their size, so that a sanitizer sees any access outside them.
Construction Construct(const Spec& spec, ByteView input, const std::vector<bool>& on_heap = {}, bool exact = false);

// Whether the spec has statements to run around the call.
bool HasStatements(const Spec& spec);

// What constructions call the stub of a callback.
std::string StubName(const Spec& spec, size_t index);

// The units whose sources the prologue includes.
std::vector<const Unit*> IncludedUnits(const Spec& spec);

// The start of a file: it includes the target's source, and has whatever stubs and helpers `code` needs in order to
// follow. It needs nothing of harnessgen. Given the file's `folder`, it names the source relative to that.
// Several targets may share one, if they include the same units.
std::string Prologue(const std::vector<const Spec*>& specs, std::string_view code, const fs::path& folder = {});

// Those paragraphs of a template whose function, macro or array is used by `code`, or by a later one that is.
std::string UsedParagraphs(const std::string& template_name, std::string_view code);

}  // namespace harnessgen
