// The code of one assembly file, as a list of instructions in the order in which they are laid out.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "harnessgen/ct/rewriter/instruction.h"

namespace harnessgen::ct {

// Finds an instruction in any assembler's output: so many after a symbol, not counting padding.
struct Position {
  uint32_t symbol = 0;  // In Listing::symbols.
  uint32_t ordinal = 0;
};

struct Statement {
  Instruction instruction;
  Position position;
  // The assembler's events are numbered: each instruction, prefix and raw byte in a section of code is one.
  uint32_t first_event = 0, last_event = 0;
  bool entry = false;  // Control can come from elsewhere than the statement before.
  bool local = false;  // Its target is a label in this file that cannot be replaced when linking.
};

struct Listing {
  std::vector<Statement> statements;
  std::vector<std::string> symbols = {""};
  std::set<std::string> imported;
  uint32_t events = 0;
};

// The text must hold no debug information, whose labels would count as entries.
// Throws if LLVM cannot read the text, or if probes would change what it means.
Listing ReadListing(const std::string& assembly);

}  // namespace harnessgen::ct
