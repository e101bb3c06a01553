// What the rewriter and the runtime agree on. Each run of a block of machine code appends 32-bit words to the trace:
// the address of its descriptor, then what an attacker could learn from its instructions. Operands of comparisons
// guide the search but may differ freely, so they go to a second stream, at four times the address.
#pragma once

#include <cstdint>

namespace harnessgen::ct {

using Word = uint32_t;

// The cache model needs every address in full. Otherwise it is enough to record the registers that form one, once.
enum class Leakage : uint8_t { kAddress, kCache };

constexpr unsigned kOperandScale = 4;
struct OperandPair {
  uint64_t left, right;
};
static_assert(sizeof(OperandPair) == kOperandScale * sizeof(Word));

// The variables that probes use, at the symbol `harnessgen_ct_probes`.
struct ProbeState {
  Word* cursor;
  uint64_t saved[2];
  const uint64_t* request;  // The arguments of one of memcheck's client requests.
};

// x86's own numbers for the condition codes that order two integers.
enum class Condition : uint8_t {
  kUnknown = 0,
  kBelow = 2,
  kAboveOrEqual,
  kEqual,
  kNotEqual,
  kBelowOrEqual,
  kAbove,
  kLess = 12,
  kGreaterOrEqual,
  kLessOrEqual,
  kGreater,
  // These are not x86's.
  kSameBytes,  // The block calls memcmp or its kin, and they find no difference.
  kSameParts,  // A comparison without jumps finds none, in these operands nor in those that follow.
};

// An instruction that reads the flags (a conditional jump, move or set), or that compares buffers.
struct Decision {
  // kMasked compares left & right with zero.
  enum Reading : uint8_t { kInteger, kMasked, kReal };

  int32_t slot;  // Where its operands are, in words from the start of the block.
  Condition tested;
  uint8_t bytes;
  Reading reading;
  bool jumps;

  // How many bytes after the left operand the right one begins.
  unsigned stride() const { return bytes < 8 ? 8 : bytes; }
};

enum class Transfer : uint8_t { kLocal, kDirect, kIndirect, kModel };

struct Block {
  uint32_t number;  // The block that follows in the code has the next one. A model has its own index.
  uint32_t code;
  uint32_t jump;    // The address of the jump that ends it, if its target can be forced.
  uint32_t callee;  // For Transfer::kDirect. An indirect target fills the block's last two words.
  uint32_t words;
  uint32_t addresses;   // So many words after the first are addresses of loads and stores.
  uint32_t first_site;  // That of its first decision, among all in the program.
  uint8_t decision_count;
  bool calls;
  Transfer transfer;
  bool unknown;  // It holds an instruction that is not understood.

  const Decision* decisions() const { return reinterpret_cast<const Decision*>(this + 1); }
};

inline const Block& BlockAt(const Word* header) { return *reinterpret_cast<const Block*>(uintptr_t{*header}); }

inline OperandPair* OperandsAt(const Word* word) {
  return reinterpret_cast<OperandPair*>(reinterpret_cast<uintptr_t>(word) * kOperandScale);
}

}  // namespace harnessgen::ct
