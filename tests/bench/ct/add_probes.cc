// Usage: add_probes MAP FOLDER [cache]
// Writes a copy with probes of each object in the link map of a program. It fails if an object is refused, or if an
// instruction is not found again in the program, whose name is the map's without its extension.
#include <fmt/format.h>

#include "harnessgen/ct/untouched_code.h"

int main(int argc, char** argv) {
  using namespace harnessgen;
  using namespace harnessgen::ct;
  if (argc < 3) return 2;
  const fs::path map = argv[1];
  const ProbedProgram program(ReadLinkedObjects(map), argc > 3 ? Leakage::kCache : Leakage::kAddress, argv[2], 1);
  UntouchedCode code(program, fs::path(map).replace_extension());
  size_t instructions = 0, failures = 0;
  for (const Module& module : program.modules()) {
    if (!module.refusal.empty()) fmt::print("refused {}: {}\n", module.object.name, module.refusal), ++failures;
    for (uint32_t index = 0; index < module.listing.statements.size(); ++index) {
      const Spot spot{&module, index};
      if (spot.instruction().filler) continue;
      ++instructions;
      if (spot.instruction().unknown) fmt::print("unknown instruction in {}\n", spot.symbol());
      if (!code.Locate(spot))
        fmt::print("lost instruction {} of {}\n", spot.statement().position.ordinal, spot.symbol()), ++failures;
    }
  }
  fmt::print("{} objects, {} instructions, {} blocks\n", program.modules().size(), instructions, program.blocks());
  return failures > 0;
}
