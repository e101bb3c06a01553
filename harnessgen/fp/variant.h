// A variant is the code under test as one build compiles it, with or without probes. Each becomes a single object in
// which every symbol is local but its targets', so that no two share a function, a template or a static.
#pragma once

#include "harnessgen/fp/subjects.h"

namespace harnessgen::fp {

struct Variant {
  Build build;
  const Reading* reading = nullptr;
  std::optional<uint32_t> first_site;  // With probes: the number of the reading's first site in the harness.
  std::vector<Spec> specs;
  std::string name;  // An identifier that no other variant has.

  // Set by Compile.
  fs::path object;
  std::string fingerprint;  // Equal for two variants that have the same code and data.
  Modes modes;

  // Of the target's `struct hg_target`.
  std::string Symbol(const Spec& spec) const { return fmt::format("hg_{}_{}", name, spec.id); }
};

// Throws, with the compiler's diagnostics, if one does not compile.
void Compile(std::span<Variant> variants, const Request& request, const Inputs& inputs, const fs::path& folder);

}  // namespace harnessgen::fp
