#include "harnessgen/ct/rewriter/x86.h"

#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/raw_ostream.h>

#include "harnessgen/toolchain/error.h"

namespace harnessgen::ct {
namespace {

struct RegisterClass {
  llvm::StringRef name;
  Register::File file;
  uint8_t bytes;
};
using File = Register::File;
constexpr RegisterClass kRegisterClasses[] = {
    {"GR64", File::kGeneral, 8},  {"GR32", File::kGeneral, 4},   {"GR16", File::kGeneral, 2},
    {"GR8", File::kGeneral, 1},   {"VR128X", File::kVector, 16}, {"VR256X", File::kVector, 32},
    {"VR512", File::kVector, 64}, {"VK64", File::kMask, 8},
};

struct Disassembler {
  const X86& x86 = X86::Get();
  llvm::MCContext context{x86.triple, x86.syntax.get(), x86.registers.get(), x86.subtarget.get()};
  std::unique_ptr<llvm::MCDisassembler> decoder{x86.target->createMCDisassembler(*x86.subtarget, context)};

  // The size of what it read, or 0.
  size_t Read(llvm::MCInst& inst, std::span<const uint8_t> code) const {
    uint64_t size = 0;
    const auto status = decoder->getInstruction(inst, size, {code.data(), code.size()}, 0, llvm::nulls());
    return status == llvm::MCDisassembler::Success ? size : 0;
  }
};

const Disassembler& OwnDisassembler() {
  thread_local const Disassembler disassembler;
  return disassembler;
}

}  // namespace

const X86& X86::Get() {
  static const X86 x86;
  return x86;
}

X86::X86() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmParser();
  LLVMInitializeX86Disassembler();
  std::string problem;
  target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (!target) throw Error("LLVM cannot assemble for x86-64: {}", problem);
  registers.reset(target->createMCRegInfo(triple));
  syntax.reset(target->createMCAsmInfo(*registers, triple, options));
  instructions.reset(target->createMCInstrInfo());
  subtarget.reset(target->createMCSubtargetInfo(triple, "", ""));
  for (unsigned opcode = 0; opcode < instructions->getNumOpcodes(); ++opcode) {
    opcodes_[instructions->getName(opcode)] = opcode;
  }

  plain_.resize(registers->getNumRegs());
  for (const llvm::MCRegisterClass& members : registers->regclasses()) {
    for (const auto& [name, file, bytes] : kRegisterClasses) {
      if (name != registers->getRegClassName(&members)) continue;
      for (const unsigned reg : members) plain_[reg] = {file, uint8_t(registers->getEncodingValue(reg)), bytes};
    }
  }
  for (unsigned reg = 1; reg < plain_.size(); ++reg) {
    const llvm::StringRef name = registers->getName(reg);
    Register& plain = plain_[reg];
    if (name.size() == 2 && name[1] == 'H') plain = {File::kHighByte, uint8_t(plain.number - 4), 1};
    if (name == "RIP") plain = {File::kInstructionPointer, 0, 8};
    if (name == "FS" || name == "GS") plain = {name == "FS" ? File::kFs : File::kGs, 0, 8};
    // APX's further general registers: no CPU that runs the harness has them.
    if (plain.file == File::kGeneral && plain.number > 15) plain = {};
    native_[plain] = reg;
  }
}

unsigned X86::Opcode(llvm::StringRef name) const {
  const auto found = opcodes_.find(name);
  if (found == opcodes_.end()) llvm::report_fatal_error("LLVM has no instruction " + name);
  return found->second;
}

std::optional<Decoded> Decode(std::span<const uint8_t> code) {
  Decoded decoded;
  for (bool repeated = false;; repeated |= decoded.instruction.repeats) {
    llvm::MCInst inst;
    const size_t size = OwnDisassembler().Read(inst, code.subspan(decoded.size));
    if (size == 0) return std::nullopt;
    decoded = {Describe(inst, repeated), decoded.size + size};
    if (!decoded.instruction.prefix) return decoded;
  }
}

std::string Disassemble(std::span<const uint8_t> code, uint64_t address) {
  const X86& x86 = X86::Get();
  const std::unique_ptr<llvm::MCInstPrinter> printer(
      x86.target->createMCInstPrinter(x86.triple, 0, *x86.syntax, *x86.instructions, *x86.registers));
  printer->setPrintImmHex(true);
  printer->setPrintBranchImmAsAddress(true);
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::MCInst inst;
  for (size_t at = 0, size; (size = OwnDisassembler().Read(inst = {}, code.subspan(at))); at += size) {
    const bool relative = inst.getNumOperands() && x86.instructions->get(inst.getOpcode()).operands()[0].OperandType ==
                                                       llvm::MCOI::OPERAND_PCREL;
    printer->printInst(&inst, address + at + (relative ? size : 0), "", *x86.subtarget, out);
    if (!Describe(inst, false).prefix) break;
  }
  std::ranges::replace(text, '\t', ' ');
  return llvm::StringRef(text).trim().str();
}

}  // namespace harnessgen::ct
