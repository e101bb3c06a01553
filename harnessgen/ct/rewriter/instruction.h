// An x86-64 instruction as plain data: where control goes, and which of its values its timing can reveal.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harnessgen/runtime/ct/probes.h"

namespace harnessgen::ct {

struct Register {
  enum class File : uint8_t { kNone, kGeneral, kHighByte, kVector, kMask, kInstructionPointer, kFs, kGs };
  enum : uint8_t { kRax, kRcx, kRdx, kRbx, kRsp, kRbp, kRsi, kRdi };

  File file = File::kNone;
  uint8_t number = 0;
  uint8_t bytes = 0;

  static Register General(uint8_t number, uint8_t bytes = 8) { return {File::kGeneral, number, bytes}; }
  explicit operator bool() const { return file != File::kNone; }
  // Its bit in a set of general registers.
  uint16_t bit() const { return file == File::kGeneral || file == File::kHighByte ? 1U << number : 0; }
  auto operator<=>(const Register&) const = default;
};

struct Address {
  Register segment, base, index;
  uint8_t scale = 1;
  int64_t displacement = 0;
  int8_t symbolic = -1;         // The instruction's operand that holds the displacement, if only the linker knows it.
  bool linker_relaxes = false;  // It is in the GOT or thread-local, and other instructions cannot name it alike.
};

struct Quantity {
  // kAddress is the address itself, kMemory what is there, and kSigns the top bit of each lane of a vector.
  enum class Kind : uint8_t { kRegister, kAddress, kMemory, kImmediate, kSigns };

  Kind kind = Kind::kRegister;
  uint8_t bytes = 0;  // For kSigns, those of a lane.
  Register reg;
  Address address;
  int64_t immediate = 0;

  uint16_t registers() const { return reg.bit() | address.base.bit() | address.index.bit(); }
};

enum class Channel : uint8_t { kBranch, kAddress, kVariableTime };

struct Observation {
  Channel channel;
  Quantity value;
  bool after = false;  // It is read once the instruction has run.
};

// The flags are set as by left - right, or by left & right.
struct FlagSource {
  Quantity left, right;
  Decision::Reading reading = Decision::kInteger;
  bool of_result = false;  // `left` is the instruction's result, so only its sign and whether it is zero count.
};

// Its part, if it has one, in a comparison without jumps: `difference |= a ^ b`.
// kContrasts is an XOR and kEquates a comparison of vectors; kClears makes a vector zero.
enum class Role : uint8_t { kNone, kContrasts, kEquates, kAccumulates, kClears, kShifts };

enum class Flow : uint8_t { kNext, kConditional, kJump, kCall, kReturn, kStop };

struct Instruction {
  Flow flow = Flow::kNext;
  bool indirect = false;
  bool counts = false;    // loop and jrcxz: they reach only 127 bytes, and their target cannot be forced.
  bool relative = false;  // It means something else at another address.
  bool prefix = false, repeats = false, filler = false;
  bool unknown = false;
  bool client_request = false;
  std::string target;  // The symbol that a direct jump or call names.
  std::vector<Observation> observations;

  uint16_t uses = 0, writes = 0;  // Sets of general registers; what it writes, it uses.
  bool writes_flags = false;
  std::optional<FlagSource> comparison;
  std::optional<uint8_t> condition;  // The condition code that it tests.
  Role role = Role::kNone;
  std::vector<Quantity> contrasted;  // None, or two. An instruction may both contrast and accumulate.
};

struct Decoded {
  Instruction instruction;
  size_t size = 0;
};

// The first instruction in `code`, with its prefixes. Empty if there is none.
std::optional<Decoded> Decode(std::span<const uint8_t> code);

// As objdump would print it at `address`.
std::string Disassemble(std::span<const uint8_t> code, uint64_t address);

}  // namespace harnessgen::ct
