// Compiles and links harnesses. One binary holds all the targets of a program.
#pragma once

#include <span>

#include "harnessgen/campaign/options.h"
#include "harnessgen/spec/spec.h"

namespace harnessgen::campaign {

// A unit's probed text and its glue, with all that it needs ahead of them. The first unit also defines hg_sites.
std::string HarnessSource(const Program& program, const Unit& unit, std::span<const Spec> specs);

// The command that compiles such a text with Clang, less its input and output.
std::vector<std::string> HarnessCompiler(const Unit& unit, const std::string& sanitizers);

// Writes each unit's harness source into `folder`, and compiles it and the assembly. Returns what there is to link.
// An object that is there from the same text, command and system headers is kept.
std::vector<fs::path> CompileHarness(const Program& program, const Inputs& inputs, std::span<const Spec> specs,
                                     const std::string& sanitizers, const fs::path& folder, unsigned jobs);

struct Linking {
  std::vector<fs::path> objects;   // The code under test: its variables are reset between executions.
  std::vector<std::string> flags;  // The user's linker flags, and any more that the check needs.
  std::string runtime;             // The library that defines RunCheck, such as "runtime_cover".
  std::string sanitizers;          // As for -fsanitize=, or empty.
  std::string default_target;      // The id of the spec that runs when kTargetVariable is not set.
};

class MissingSymbols : public std::runtime_error {
 public:
  MissingSymbols(const std::string& message, std::vector<std::string> names)
      : std::runtime_error(message), names(std::move(names)) {}
  std::vector<std::string> names;
};

// With no engine, the runtime has to define main. Throws MissingSymbols if that is why it fails.
void LinkHarness(const Linking& linking, std::optional<Engine> engine, const fs::path& binary);

// Where AFL++ keeps its runtime. Throws, saying how to get it, if it is not installed.
fs::path AflLibraryFolder();

}  // namespace harnessgen::campaign
