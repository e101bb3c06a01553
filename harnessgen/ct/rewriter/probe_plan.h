// Decides which probes a listing gets. They change no flag and no memory of the program's: each borrows one or two
// registers that the instructions around it do not use, and copies values to the trace.
#pragma once

#include <map>

#include "harnessgen/ct/rewriter/listing.h"

namespace harnessgen::ct {

// An instruction that a word of the trace speaks for.
struct Reader {
  uint32_t statement;
  Channel channel;
};

struct PlannedBlock {
  uint32_t first = 0, last = 0;  // Statements.
  Transfer transfer = Transfer::kLocal;
  bool steerable = false;  // It ends in a jump that does nothing else.
  uint32_t addresses = 0;
  std::vector<std::vector<Reader>> words = {{}};
  std::vector<Decision> decisions;
  std::optional<uint32_t> unknown;
};

struct Step {
  // kBegin borrows registers at the start of a block, kBorrow within one. kJump marks the jump that ends a block.
  enum class Kind : uint8_t { kBegin, kBorrow, kObserve, kLeft, kRight, kGiveBack, kJump, kRequest };

  Kind kind;
  uint32_t block = 0;
  Register cursor, scratch;
  uint32_t word = 0;
  Quantity value;
};

struct ProbePlan {
  std::vector<PlannedBlock> blocks;
  std::map<uint32_t, std::vector<Step>> steps;  // Those at 2n come before event n, those at 2n + 1 after it.
};

ProbePlan PlanProbes(const Listing& listing, Leakage leakage);

// Whether it takes a register besides the cursor to copy the value.
bool NeedsScratch(const Quantity& value);

}  // namespace harnessgen::ct
