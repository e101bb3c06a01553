// The objects of a program with probes added, and the way back from a block's number to its instructions.
#pragma once

#include "harnessgen/ct/linked_objects.h"
#include "harnessgen/ct/rewriter/probe_emitter.h"

namespace harnessgen::ct {

struct Unit {
  LinkedObject object;
  Listing listing;
  ProbePlan plan;
  Numbering numbering;
  fs::path probed;      // The object with probes; empty if it was refused.
  std::string refusal;  // Why. Its code then runs unobserved.
};

// One instruction of the program.
struct Spot {
  const Unit* unit = nullptr;
  uint32_t index = 0;

  const Statement& statement() const { return unit->listing.statements[index]; }
  const Instruction& instruction() const { return statement().instruction; }
  const std::string& symbol() const { return unit->listing.symbols[statement().position.symbol]; }
  auto operator<=>(const Spot&) const = default;
};

class ProbedProgram {
 public:
  // Writes the objects with probes into `folder`.
  ProbedProgram(std::vector<LinkedObject> objects, Leakage leakage, const fs::path& folder, unsigned jobs);

  const std::vector<Unit>& units() const { return units_; }
  uint32_t blocks() const { return end_.first_block; }
  const Unit& UnitOf(uint32_t block) const;
  const PlannedBlock& BlockOf(uint32_t block) const;
  Spot ExitOf(uint32_t block) const { return {&UnitOf(block), BlockOf(block).last}; }
  // The unit that the linker took a symbol from, or null.
  const Unit* Definer(const std::string& symbol) const;

 private:
  std::vector<Unit> units_;
  Numbering end_;
};

}  // namespace harnessgen::ct
