// The objects of a program with probes added, and the way back from a block's number to its instructions.
#pragma once

#include "harnessgen/ct/linked_objects.h"
#include "harnessgen/ct/rewriter/probe_emitter.h"

namespace harnessgen::ct {

struct Module {
  LinkedObject object;
  Listing listing;
  ProbePlan plan;
  Numbering numbering;
  fs::path probed;      // The object with probes; empty if it was refused.
  std::string refusal;  // Why. Its code then runs unobserved.
};

// One instruction of the program.
struct Spot {
  const Module* module = nullptr;
  uint32_t index = 0;

  const Statement& statement() const { return module->listing.statements[index]; }
  const Instruction& instruction() const { return statement().instruction; }
  const std::string& symbol() const { return module->listing.symbols[statement().position.symbol]; }
  auto operator<=>(const Spot&) const = default;
};

class ProbedProgram {
 public:
  // Writes the objects with probes into `folder`.
  ProbedProgram(std::vector<LinkedObject> objects, Leakage leakage, const fs::path& folder, unsigned jobs);

  const std::vector<Module>& modules() const { return modules_; }
  uint32_t blocks() const { return end_.first_block; }
  const Module& ModuleOf(uint32_t block) const;
  const PlannedBlock& BlockOf(uint32_t block) const;
  Spot ExitOf(uint32_t block) const { return {&ModuleOf(block), BlockOf(block).last}; }
  // The module that the linker took a symbol from, or null.
  const Module* Definer(const std::string& symbol) const;
  // Likewise for the symbol as `user` names it, which may be one of its own.
  const Module* Resolve(const Module& user, const std::string& symbol) const;

 private:
  std::vector<Module> modules_;
  Numbering end_;
};

}  // namespace harnessgen::ct
