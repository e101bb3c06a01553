#include "harnessgen/ct/rewriter/probe_emitter.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCInstBuilder.h>
#include <llvm/MC/MCSectionELF.h>

#include "harnessgen/ct/rewriter/assembler.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::ct {
namespace {

using File = Register::File;
using Kind = Quantity::Kind;
using llvm::MCOperand;
using Fields = std::vector<MCOperand>;

Fields operator+(Fields left, const Fields& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Fields Reg(Register reg) { return {MCOperand::createReg(X86::Get().Native(reg))}; }
Fields Imm(int64_t value) { return {MCOperand::createImm(value)}; }
Register Sized(Register reg, uint8_t bytes) {
  return {reg.file == File::kHighByte ? File::kGeneral : reg.file, reg.number, bytes};
}

Fields Memory(const Address& address, const llvm::MCExpr* symbol = nullptr) {
  return Reg(address.base) + Imm(address.scale) + Reg(address.index) +
         (symbol ? Fields{MCOperand::createExpr(symbol)} : Imm(address.displacement)) + Reg(address.segment);
}

class Emitter final : public CodeStreamer {
 public:
  Emitter(AssemblerRun& assembler, const Listing& listing, const ProbePlan& plan, Numbering numbering)
      : CodeStreamer(assembler), listing_(listing), plan_(plan), numbering_(numbering) {
    for (const PlannedBlock& block : plan.blocks) {
      first_sites_.push_back(numbering.first_site);
      numbering.first_site += block.decisions.size();
    }
  }

  void emitInstruction(const llvm::MCInst& inst, const llvm::MCSubtargetInfo& subtarget) override {
    if (!InCode()) return CodeStreamer::emitInstruction(inst, subtarget);
    // A probe goes before an instruction's prefixes, but may need the instruction's symbols.
    held_.push_back(inst);
    const bool prefix = x86_.instructions->getName(inst.getOpcode()).ends_with("_PREFIX");
    if (!prefix) Release();
  }

  void emitBytes(llvm::StringRef data) override {
    if (!InCode()) return CodeStreamer::emitBytes(data);
    Release();
    for (size_t at = 0; at < data.size(); ++at, ++event_) {
      RunSteps(2 * event_);
      CodeStreamer::emitBytes(data.substr(at, 1));
      RunSteps(2 * event_ + 1);
    }
  }

  void emitLabel(llvm::MCSymbol* symbol, llvm::SMLoc place = {}) override {
    Release();
    CodeStreamer::emitLabel(symbol, place);
  }

  uint32_t events() const { return event_; }
  bool lost_symbol() const { return lost_symbol_; }

 private:
  void Release() {
    if (held_.empty()) return;
    const std::vector<llvm::MCInst> held = std::exchange(held_, {});
    original_ = &held.back();
    for (const llvm::MCInst& inst : held) {
      RunSteps(2 * event_);
      const llvm::StringRef name = x86_.instructions->getName(inst.getOpcode());
      if (name.starts_with("LOOP") || name.ends_with("CXZ")) {
        EmitFarCountingJump(inst);
      } else {
        CodeStreamer::emitInstruction(inst, *x86_.subtarget);
      }
      RunSteps(2 * event_++ + 1);
    }
    original_ = nullptr;
  }

  void EmitFarCountingJump(llvm::MCInst inst) {
    llvm::MCSymbol *taken = getContext().createTempSymbol(), *onward = getContext().createTempSymbol();
    const MCOperand target = std::exchange(inst.getOperand(0), MCOperand::createExpr(Expression(taken)));
    CodeStreamer::emitInstruction(inst, *x86_.subtarget);
    Put("JMP_1", {MCOperand::createExpr(Expression(onward))});
    emitLabel(taken);
    Put("JMP_1", {target});
    emitLabel(onward);
  }

  void Put(llvm::StringRef opcode, const Fields& operands) {
    llvm::MCInst inst;
    inst.setOpcode(x86_.Opcode(opcode));
    for (const MCOperand& operand : operands) inst.addOperand(operand);
    CodeStreamer::emitInstruction(inst, *x86_.subtarget);
  }

  const llvm::MCExpr* Expression(const llvm::MCSymbol* symbol) {
    return llvm::MCSymbolRefExpr::create(symbol, getContext());
  }
  const llvm::MCExpr* Expression(llvm::StringRef name) { return Expression(getContext().getOrCreateSymbol(name)); }
  const llvm::MCExpr* Plus(const llvm::MCExpr* expr, int64_t offset) {
    return llvm::MCBinaryExpr::createAdd(expr, llvm::MCConstantExpr::create(offset, getContext()), getContext());
  }

  Fields State(size_t offset) {
    return Memory({.base = {File::kInstructionPointer, 0, 8}}, Plus(Expression("harnessgen_ct_probes"), offset));
  }

  // The original instruction's memory operand, `offset` bytes on.
  Fields Source(Address address, int64_t offset = 0) {
    address.displacement += offset;
    if (address.symbolic < 0) return Memory(address);
    lost_symbol_ |= !original_;
    if (!original_) return Memory(address);
    const llvm::MCExpr* symbol = original_->getOperand(address.symbolic).getExpr();
    return Memory(address, offset ? Plus(symbol, offset) : symbol);
  }

  void RunSteps(uint32_t time) {
    for (; next_ != plan_.steps.end() && next_->first == time; ++next_) {
      for (const Step& step : next_->second) Run(step);
    }
  }

  void Run(const Step& step) {
    const Fields cursor = Reg(step.cursor);
    const Fields saved[] = {State(offsetof(ProbeState, saved)), State(offsetof(ProbeState, saved) + 8)};
    // From kBegin on, the cursor stands at the end of the block's words.
    const int64_t size = sizeof(Word) * plan_.blocks[step.block].words.size();
    const int64_t place = int64_t(sizeof(Word) * step.word) - size;
    switch (step.kind) {
      case Step::Kind::kBegin:
        Describe(step.block);
        [[fallthrough]];
      case Step::Kind::kBorrow:
        Put("MOV64mr", saved[0] + cursor);
        if (step.scratch) Put("MOV64mr", saved[1] + Reg(step.scratch));
        Put("MOV64rm", cursor + State(offsetof(ProbeState, cursor)));
        if (step.kind == Step::Kind::kBorrow) return;
        Put("MOV32mi", Memory({.base = step.cursor}) + Fields{MCOperand::createExpr(Expression(descriptor_))});
        Put("LEA64r", cursor + Memory({.base = step.cursor, .displacement = size}));
        return Put("MOV64mr", State(offsetof(ProbeState, cursor)) + cursor);
      case Step::Kind::kObserve:
        return Copy(step, {.base = step.cursor, .displacement = place});
      case Step::Kind::kLeft:
      case Step::Kind::kRight:
        return Copy(step, {.index = step.cursor,
                           .scale = kOperandScale,
                           .displacement = kOperandScale * place + (step.kind == Step::Kind::kRight ? 8 : 0)});
      case Step::Kind::kGiveBack:
        if (step.scratch) Put("MOV64rm", Reg(step.scratch) + saved[1]);
        return Put("MOV64rm", cursor + saved[0]);
      case Step::Kind::kJump:
        return emitLabel(JumpLabel(step.block));
      case Step::Kind::kRequest: {
        constexpr int kRedZone = 128;
        const Register stack = Register::General(Register::kRsp);
        Put("MOV64mr", State(offsetof(ProbeState, request)) + Reg(Register::General(Register::kRax)));
        Put("LEA64r", Reg(stack) + Memory({.base = stack, .displacement = -kRedZone}));
        Put("CALL64pcrel32", {MCOperand::createExpr(Expression("harnessgen_ct_client_request"))});
        return Put("LEA64r", Reg(stack) + Memory({.base = stack, .displacement = kRedZone}));
      }
    }
  }

  // Fills whole words: a value of fewer than four bytes is extended with zeros.
  void Copy(const Step& step, Address to) {
    const Quantity& value = step.value;
    const bool wide = value.bytes >= 8;
    const Fields scratch = Reg(Sized(step.scratch, 4));
    switch (value.kind) {
      case Kind::kImmediate:
        return Put(wide ? "MOV64mi32" : "MOV32mi", Memory(to) + Imm(int32_t(value.immediate)));
      case Kind::kAddress:
        if (!NeedsScratch(value)) return Put("MOV32mr", Memory(to) + Reg(Sized(value.address.base, 4)));
        Put("LEA64r", Reg(step.scratch) + Source({{},
                                                  value.address.base,
                                                  value.address.index,
                                                  value.address.scale,
                                                  value.address.displacement,
                                                  value.address.symbolic}));
        break;
      case Kind::kMemory:
        for (int offset = 0; wide && offset < value.bytes; offset += 8, to.displacement += 8) {
          Put("MOV64rm", Reg(step.scratch) + Source(value.address, offset));
          Put("MOV64mr", Memory(to) + Reg(step.scratch));
        }
        if (wide) return;
        Put(value.bytes == 4   ? "MOV32rm"
            : value.bytes == 2 ? "MOVZX32rm16"
                               : "MOVZX32rm8",
            scratch + Source(value.address));
        break;
      case Kind::kSigns:
        Put(fmt::format("VMOVMSKP{}{}rr", value.bytes == 4 ? 'S' : 'D', value.reg.bytes == 32 ? "Y" : ""),
            scratch + Reg(value.reg));
        break;
      case Kind::kRegister:
        if (value.reg.file == File::kVector) return CopyVector(value, to);
        if (value.bytes >= 4) return Put(wide ? "MOV64mr" : "MOV32mr", Memory(to) + Reg(value.reg));
        if (value.reg.file == File::kMask) {
          Put("KMOVWrk", scratch + Reg(value.reg));
        } else if (value.reg.file == File::kHighByte) {
          // No instruction names both %ah and %r8, so the byte is moved down in memory.
          Put("MOV32mr", Memory(to) + Reg(Sized(value.reg, 4)));
          Address second = to;
          ++second.displacement;
          Put("MOVZX32rm8", scratch + Memory(second));
        } else {
          Put(value.bytes == 2 ? "MOVZX32rr16" : "MOVZX32rr8", scratch + Reg(value.reg));
        }
    }
    Put("MOV32mr", Memory(to) + scratch);
  }

  void CopyVector(const Quantity& value, const Address& to) {
    const bool evex = value.reg.number > 15;
    const char* opcode = value.bytes == 64   ? "VMOVUPSZmr"
                         : value.bytes == 32 ? (evex ? "VMOVUPSZ256mr" : "VMOVUPSYmr")
                         : value.bytes == 16 ? (evex ? "VMOVUPSZ128mr" : "MOVUPSmr")
                         : value.bytes == 8  ? (evex ? "VMOVSDZmr" : "MOVSDmr")
                                             : (evex ? "VMOVSSZmr" : "MOVSSmr");
    Put(opcode, Memory(to) + Reg(Sized(value.reg, std::max<uint8_t>(value.bytes, 16))));
  }

  llvm::MCSymbol* JumpLabel(uint32_t block) {
    return getContext().getOrCreateSymbol(".Lharnessgen_jump" + llvm::Twine(block));
  }

  // Writes the descriptor of the block that begins here. The linker keeps or drops it with the code's section.
  void Describe(uint32_t index) {
    const PlannedBlock& block = plan_.blocks[index];
    const Instruction& exit = listing_.statements[block.last].instruction;
    llvm::MCSymbol* code = getContext().createTempSymbol();
    emitLabel(code);
    const auto& text = *static_cast<const llvm::MCSectionELF*>(getCurrentSectionOnly());
    const llvm::StringRef group = text.getGroup() ? text.getGroup()->getName() : "";
    pushSection();
    switchSection(getContext().getELFSection(
        ".harnessgen.blocks", llvm::ELF::SHT_PROGBITS, llvm::ELF::SHF_ALLOC | (text.getFlags() & llvm::ELF::SHF_GROUP),
        0, group, text.isComdat(), sections_.try_emplace(&text, sections_.size()).first->second, nullptr));
    emitValueToAlignment(llvm::Align(alignof(Block)), 0, 1, 0);
    emitLabel(descriptor_ = getContext().createTempSymbol());
    const Block numbers{.number = numbering_.first_block + index,
                        .words = uint32_t(block.words.size()),
                        .addresses = block.addresses,
                        .first_site = first_sites_[index],
                        .decision_count = uint8_t(block.decisions.size()),
                        .calls = exit.flow == Flow::kCall,
                        .transfer = block.transfer,
                        .unknown = block.unknown.has_value()};
    const llvm::StringRef bytes(reinterpret_cast<const char*>(&numbers), sizeof(Block));
    emitBytes(bytes.take_front(offsetof(Block, code)));
    emitValue(Expression(code), 4);
    block.steerable ? emitValue(Expression(JumpLabel(index)), 4) : emitInt32(0);
    block.transfer == Transfer::kDirect ? emitValue(Expression(exit.target), 4) : emitInt32(0);
    emitBytes(bytes.drop_front(offsetof(Block, words)));
    emitBytes({reinterpret_cast<const char*>(block.decisions.data()), block.decisions.size() * sizeof(Decision)});
    popSection();
  }

  const X86& x86_ = X86::Get();
  const Listing& listing_;
  const ProbePlan& plan_;
  const Numbering numbering_;
  std::vector<uint32_t> first_sites_;
  std::map<uint32_t, std::vector<Step>>::const_iterator next_ = plan_.steps.begin();
  std::map<const llvm::MCSection*, unsigned> sections_;
  uint32_t event_ = 0;
  std::vector<llvm::MCInst> held_;
  const llvm::MCInst* original_ = nullptr;
  llvm::MCSymbol* descriptor_ = nullptr;
  bool lost_symbol_ = false;
};

}  // namespace

std::string StringsObject(const std::map<std::string, std::string>& strings) {
  std::string text = ".section .note.GNU-stack,\"\",@progbits\n.section .rodata\n";
  for (const auto& [symbol, content] : strings) {
    text += fmt::format(".globl {0}\n{0}: .asciz \"", symbol);
    for (const uint8_t byte : content)
      text += std::isalnum(byte) || byte == ' ' ? std::string(1, byte) : fmt::format("\\{:03o}", byte);
    text += "\"\n";
  }
  return EmitProbes(text, {}, {}, {}, {});
}

std::string EmitProbes(const std::string& assembly, const Listing& listing, const ProbePlan& plan, Numbering numbering,
                       const std::vector<std::string>& modelled) {
  std::string text;
  for (const std::string& name : modelled) text += fmt::format(".weakref {0}, harnessgen_ct_model_{0}\n", name);
  AssemblerRun assembler(text + assembly);
  Emitter emitter(assembler, listing, plan, numbering);
  std::string object = assembler.Run(emitter, true);
  if (emitter.events() != listing.events) throw Error("its instructions depend on the size of its code");
  if (emitter.lost_symbol()) throw Error("an instruction that names a symbol has a prefix written as a byte");
  return object;
}

}  // namespace harnessgen::ct
