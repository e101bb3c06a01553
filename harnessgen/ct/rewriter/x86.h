// LLVM's tables for x86-64, which its installed headers offer only by name, and the bridge to plain Instructions.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>

#include <map>
#include <memory>

#include "harnessgen/ct/rewriter/instruction.h"

namespace harnessgen::ct {

class X86 {
 public:
  static const X86& Get();

  unsigned Opcode(llvm::StringRef name) const;
  Register Plain(unsigned reg) const { return plain_[reg]; }
  unsigned Native(Register reg) const { return reg ? native_.at(reg) : 0; }

  const llvm::Triple triple{"x86_64-unknown-linux-gnu"};
  const llvm::Target* target;
  llvm::MCTargetOptions options;
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCAsmInfo> syntax;
  std::unique_ptr<llvm::MCInstrInfo> instructions;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;

 private:
  X86();

  llvm::StringMap<unsigned> opcodes_;
  std::vector<Register> plain_;
  std::map<Register, unsigned> native_;
};

// `repeated` says that a rep prefix came before it as an instruction of its own.
Instruction Describe(const llvm::MCInst& inst, bool repeated);

}  // namespace harnessgen::ct
