// The program as the user's compiler built it: where each instruction is, and which source it comes from.
#pragma once

#include <memory>

#include "harnessgen/ct/probed_program.h"

namespace harnessgen::ct {

struct Frame {
  std::string function, file;
  unsigned line = 0, column = 0;

  std::string place() const { return file + ':' + std::to_string(line); }
  // In the C library's or a compiler's own headers.
  bool in_system() const;
};

struct Located {
  uint64_t address = 0;
  uint64_t offset = 0;  // From its symbol.
  Decoded decoded;      // As it was linked.
  std::string disassembly;
};

class UntouchedCode {
 public:
  UntouchedCode(const ProbedProgram& program, fs::path executable);
  ~UntouchedCode();

  const fs::path& executable() const { return executable_; }
  // Empty if the compiler's assembler laid out other instructions there than LLVM read.
  std::optional<Located> Locate(Spot spot);
  // The instruction's own line first, then those that it was inlined into.
  std::vector<Frame> Frames(Spot spot);
  uint64_t AddressOf(std::string_view symbol) const;
  // As symbol+offset where that is known.
  std::string NameData(uint64_t address);

 private:
  struct Image;

  uint64_t StartOf(Spot spot) const;
  // The offsets of the instructions after the spot's symbol, at least up to the spot if they can be read.
  const std::vector<uint32_t>& Offsets(Spot spot);

  const ProbedProgram& program_;
  fs::path executable_;
  std::unique_ptr<Image> image_;
  std::map<std::pair<const Module*, uint32_t>, std::vector<uint32_t>> offsets_;
};

// The name of the function at an address of any executable, or nothing.
std::string FunctionAt(const fs::path& executable, uint64_t address);

std::string Demangled(const std::string& symbol);

// From a symbol or a demangled name: the function's scopes and its own name, without types or a clone's suffix.
std::string FunctionName(const std::string& symbol);

}  // namespace harnessgen::ct
