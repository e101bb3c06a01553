// What each x86 instruction reveals. LLVM names an opcode by its stem, width and operand form: CMP, 32, "mi".
#include <llvm/ADT/STLExtras.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCSymbol.h>
#include <llvm/Support/Casting.h>

#include <bit>

#include "harnessgen/ct/rewriter/x86.h"

namespace harnessgen::ct {
namespace {

using File = Register::File;
using Kind = Quantity::Kind;
using llvm::StringRef;

constexpr unsigned kRepeatFlags = 4 | 8;  // X86::IP_HAS_REPEAT_NE and X86::IP_HAS_REPEAT, in no installed header.
constexpr uint16_t kAllRegisters = 0xffff;
constexpr uint8_t kCarry = 2;

bool OneOf(StringRef word, std::initializer_list<StringRef> words) { return llvm::is_contained(words, word); }

bool StartsWithOneOf(StringRef word, std::initializer_list<StringRef> starts) {
  return llvm::any_of(starts, [&](StringRef start) { return word.starts_with(start); });
}

Quantity Of(Register reg) { return {.kind = Kind::kRegister, .bytes = reg.bytes, .reg = reg}; }

// Whether it holds a modifier such as @GOTPCREL or @tpoff.
bool HasModifier(const llvm::MCExpr& expr) {
  if (const auto* symbol = llvm::dyn_cast<llvm::MCSymbolRefExpr>(&expr)) return unsigned(symbol->getKind()) != 0;
  const auto* binary = llvm::dyn_cast<llvm::MCBinaryExpr>(&expr);
  return binary && (HasModifier(*binary->getLHS()) || HasModifier(*binary->getRHS()));
}

bool Names(const llvm::MCOperand& operand, StringRef name) {
  const auto* symbol = operand.isExpr() ? llvm::dyn_cast<llvm::MCSymbolRefExpr>(operand.getExpr()) : nullptr;
  return symbol && symbol->getSymbol().getName() == name;
}

class Describer {
 public:
  Describer(const llvm::MCInst& inst, bool repeated)
      : inst_(inst),
        desc_(x86_.instructions->get(inst.getOpcode())),
        name_(x86_.instructions->getName(inst.getOpcode())) {
    stem_ = name_.take_while([](char c) { return c >= 'A' && c <= 'Z'; });
    unsigned bits = 0;
    name_.drop_front(stem_.size()).consumeInteger(10, bits);
    width_ = bits / 8;
    result_.repeats = repeated || inst.getFlags() & kRepeatFlags || OneOf(name_, {"REP_PREFIX", "REPNE_PREFIX"});
  }

  Instruction Run() {
    result_.prefix = name_.ends_with("_PREFIX");
    result_.filler = name_.starts_with("NOOP") || name_ == "XCHG16ar";
    ReadOperands();
    if (result_.prefix || name_.starts_with("NOOP")) return result_;
    if (FindsThreadLocal()) return {.uses = kAllRegisters, .writes = kAllRegisters, .writes_flags = true};
    ReadFlow();
    ReadFlags();
    ReadRole();
    if (stem_ != "LEA") ObserveAddresses();
    ObserveTime();
    result_.client_request = name_ == "XCHG64rr" && result_.uses == 1 << Register::kRbx;
    result_.unknown |=
        StartsWithOneOf(name_, {"SYS", "FAR", "IRET", "LRET", "XBEGIN", "TILELOAD", "TILESTORE"}) || name_ == "INT";
    if (desc_.hasUnmodeledSideEffects()) result_.writes = kAllRegisters;
    if (result_.unknown || result_.client_request) result_.uses = kAllRegisters;
    return result_;
  }

 private:
  Register RegisterAt(unsigned index) const { return x86_.Plain(inst_.getOperand(index).getReg()); }

  bool IsMemory(unsigned index) const {
    if (index >= desc_.getNumOperands()) return false;
    // The address of an lea has no type of its own.
    return desc_.operands()[index].OperandType == llvm::MCOI::OPERAND_MEMORY || (stem_ == "LEA" && index > 0);
  }

  void ReadDisplacement(Address& address, unsigned index) {
    const llvm::MCOperand& operand = inst_.getOperand(index);
    if (operand.isImm()) {
      address.displacement = operand.getImm();
    } else if (!operand.getExpr()->evaluateAsAbsolute(address.displacement)) {
      address.displacement = 0;
      address.symbolic = index;
      address.linker_relaxes = HasModifier(*operand.getExpr());
    }
  }

  // Returns how many of LLVM's operands make up the memory operand at `index`.
  unsigned ReadMemory(unsigned index) {
    Address address;
    unsigned count = 5;
    if (IsMemory(index + 4)) {
      address = {RegisterAt(index + 4), RegisterAt(index), RegisterAt(index + 2),
                 uint8_t(inst_.getOperand(index + 1).getImm())};
      ReadDisplacement(address, index + 3);
    } else if (!inst_.getOperand(index).isReg()) {  // An absolute address.
      return 2;
    } else {  // A string instruction: rsi comes with a segment, and rdi without.
      address.base = RegisterAt(index);
      count = address.base.number == Register::kRsi ? 2 : 1;
      result_.writes |= address.base.bit();
      string_ = true;
    }
    result_.relative |= address.base.file == File::kInstructionPointer;
    sources_.push_back({.kind = Kind::kMemory, .bytes = width_, .address = address});
    result_.uses |= sources_.back().registers();
    return count;
  }

  void ReadOperands() {
    for (unsigned index = 0; index < inst_.getNumOperands();) {
      const llvm::MCOperand& operand = inst_.getOperand(index);
      if (IsMemory(index)) {
        index += ReadMemory(index);
        continue;
      }
      int64_t number = 0;
      if (operand.isReg()) {
        const Register reg = RegisterAt(index);
        result_.uses |= reg.bit();
        if (index < desc_.getNumDefs()) {
          result_.writes |= reg.bit();
        } else {
          sources_.push_back(Of(reg));
        }
      } else if (operand.isImm() || operand.getExpr()->evaluateAsAbsolute(number)) {
        sources_.push_back(
            {.kind = Kind::kImmediate, .bytes = width_, .immediate = operand.isImm() ? operand.getImm() : number});
      }
      ++index;
    }
    for (const unsigned reg : desc_.implicit_uses()) result_.uses |= x86_.Plain(reg).bit();
    for (const unsigned reg : desc_.implicit_defs()) {
      result_.writes |= x86_.Plain(reg).bit();
      result_.writes_flags |= StringRef(x86_.registers->getName(reg)) == "EFLAGS";
    }
    if (string_ && result_.repeats) result_.writes |= 1 << Register::kRcx;
    result_.uses |= result_.writes;
  }

  // The linker replaces such a call, with the instruction before it, by code that makes none.
  bool FindsThreadLocal() const {
    if (!desc_.isCall()) return false;
    const bool by_descriptor = !sources_.empty() && sources_[0].address.linker_relaxes && !result_.relative;
    return by_descriptor ||
           llvm::any_of(inst_, [](const llvm::MCOperand& one) { return Names(one, "__tls_get_addr"); });
  }

  void ReadFlow() {
    result_.counts = StartsWithOneOf(name_, {"LOOP", "JRCXZ", "JECXZ"});
    if (desc_.isReturn() || stem_ == "RET" || stem_ == "RETI") {
      result_.flow = Flow::kReturn;
    } else if (desc_.isCall()) {
      result_.flow = Flow::kCall;
    } else if (stem_ == "JMP") {
      result_.flow = Flow::kJump;
    } else if (stem_ == "JCC" || result_.counts) {
      result_.flow = Flow::kConditional;
    } else if (OneOf(name_, {"TRAP", "HLT", "INT3"}) || name_.starts_with("UD1")) {
      result_.flow = Flow::kStop;
    }
    if (result_.flow == Flow::kNext || result_.flow == Flow::kReturn || result_.flow == Flow::kStop) return;
    if (desc_.operands()[0].OperandType != llvm::MCOI::OPERAND_PCREL) {
      result_.indirect = true;
      Quantity target = sources_.front();
      target.bytes = 8;
      return result_.observations.push_back({Channel::kBranch, target});
    }
    result_.relative = true;
    if (!inst_.getOperand(0).isExpr()) return;
    const auto* symbol = llvm::dyn_cast<llvm::MCSymbolRefExpr>(inst_.getOperand(0).getExpr());
    if (symbol) result_.target = symbol->getSymbol().getName();
  }

  void ReadFlags() {
    if (OneOf(stem_, {"JCC", "CMOV", "SETCC"}) && !name_.starts_with("CMOV_")) {
      result_.condition = inst_.getOperand(inst_.getNumOperands() - 1).getImm();
    } else if (OneOf(stem_, {"SBB", "ADC"})) {
      result_.condition = kCarry;
    }
    if (const StringRef type = name_.split("COMIS").second; type.starts_with("S") || type.starts_with("D")) {
      result_.comparison = {sources_[0], sources_[1], Decision::kReal};
      result_.comparison->left.bytes = result_.comparison->right.bytes = type[0] == 'S' ? 4 : 8;
    }
    if (!result_.writes_flags || !std::has_single_bit(width_) || width_ > 8) return;
    std::vector<Quantity> operands = sources_;
    const bool accumulator = name_.drop_front(stem_.size()).ltrim("0123456789").starts_with("i");
    if (accumulator) operands.insert(operands.begin(), Of(Register::General(Register::kRax, width_)));
    const Quantity zero{.kind = Kind::kImmediate, .bytes = width_};
    if (OneOf(stem_, {"CMP", "SUB", "TEST", "AND"})) {
      if (operands.size() != 2) return;
      const bool masked = stem_ == "TEST" || stem_ == "AND";
      const bool alone = masked && operands[0].reg && operands[0].reg == operands[1].reg;
      result_.comparison = {operands[0], alone ? zero : operands[1],
                            masked && !alone ? Decision::kMasked : Decision::kInteger};
    } else if (accumulator || (desc_.getNumDefs() == 1 && RegisterAt(0).bit() && stem_ != "BSF" && stem_ != "BSR")) {
      result_.comparison = {accumulator ? operands[0] : Of(RegisterAt(0)), zero, Decision::kInteger, true};
    }
  }

  void Contrast(Quantity left, Quantity right) {
    if (left.reg.file == File::kVector) right.bytes = left.bytes;
    if (!left.reg || left.reg != right.reg) result_.contrasted = {left, right};
  }

  void ReadRole() {
    const StringRef name = name_.drop_front(name_.starts_with("V"));
    const bool plain = sources_.size() == 2 && OneOf(name.take_back(2), {"rr", "rm"});
    constexpr int64_t kFirstOrXor = 0xf6, kXorOrLast = 0xbe;  // Truth tables.
    if (StartsWithOneOf(name, {"SHL", "SHR", "SAR", "ROL", "ROR", "PSLL", "PSRL", "PROL", "PROR"})) {
      result_.role = Role::kShifts;
    } else if (StartsWithOneOf(name, {"OR", "POR", "PTEST"})) {
      result_.role = Role::kAccumulates;
    } else if (plain && StartsWithOneOf(name, {"XOR", "PXOR", "PCMPEQB"})) {
      Contrast(sources_[0], sources_[1]);
      if (!result_.contrasted.empty()) {
        result_.role = name.contains("XOR") ? Role::kContrasts : Role::kEquates;
      } else if (sources_[0].reg.file == File::kVector) {
        result_.role = Role::kClears;
      }
    } else if (!OneOf(name.take_back(3), {"rri", "rmi"})) {
      return;
    } else if (StartsWithOneOf(name, {"PCMPB", "PCMPUB", "PCMPD", "PCMPQ"}) && sources_[2].immediate % 4 == 0) {
      result_.role = Role::kEquates;  // Its predicate is "equal" or "not equal".
      Contrast(sources_[0], sources_[1]);
    } else if (name.starts_with("PTERNLOG")) {
      const int64_t table = sources_[3].immediate & 0xff;
      if (table != kFirstOrXor && table != kXorOrLast) return;
      result_.role = Role::kAccumulates;
      Contrast(sources_[1], sources_[table == kFirstOrXor ? 2 : 0]);
    }
  }

  void ObserveAddress(const Address& address) {
    result_.observations.push_back({Channel::kAddress, {.kind = Kind::kAddress, .bytes = 4, .address = address}});
  }

  // A gather or scatter, such as VPGATHERDQYrm: D for its indices, Q for its elements. Spare lanes may hold anything.
  void ObserveLanes(Address address) {
    const StringRef sizes = name_.contains("GATHER") ? name_.split("GATHER").second : name_.split("SCATTER").second;
    if (sizes.starts_with("PF")) return void(result_.unknown = true);
    const unsigned index_bytes = sizes[0] == 'D' ? 4 : 8;
    const uint8_t element_bytes = sizes[1] == 'D' || sizes.substr(1, 2) == "PS" ? 4 : 8;
    const bool gathers = name_.contains("GATHER");
    const Register data = gathers ? RegisterAt(0) : sources_.back().reg;
    const Register mask = RegisterAt(gathers ? 1 : 0);
    Quantity indices = Of(std::exchange(address.index, {}));
    indices.bytes = std::min<unsigned>(indices.bytes, data.bytes / element_bytes * index_bytes);
    address.scale = 1;
    ObserveAddress(address);
    result_.observations.push_back({Channel::kAddress, indices});
    result_.observations.push_back({Channel::kAddress, mask.file == File::kMask
                                                           ? Quantity{Kind::kRegister, 2, mask}
                                                           : Quantity{Kind::kSigns, element_bytes, mask}});
  }

  void ObserveAddresses() {
    for (const Quantity& source : sources_) {
      if (source.kind != Kind::kMemory) continue;
      if (source.address.index.file == File::kVector) return ObserveLanes(source.address);
      ObserveAddress(source.address);
    }
    if (name_ == "XLAT") {
      ObserveAddress({.base = Register::General(Register::kRbx)});
      result_.observations.push_back({Channel::kAddress, Of(Register::General(Register::kRax, 1))});
    } else if (name_.contains("MASKMOVDQU") || name_.contains("MASKMOVQ64")) {
      ObserveAddress({.base = Register::General(Register::kRdi)});
    } else if (OneOf(stem_, {"BT", "BTS", "BTR", "BTC"}) && name_.ends_with("mr")) {
      result_.observations.push_back({Channel::kAddress, sources_.back()});  // The bit's number selects the word.
    }
  }

  void ObserveTime() {
    const auto observe = [&](const Quantity& value, bool after = false) {
      result_.observations.push_back({Channel::kVariableTime, value, after});
    };
    if (string_ && result_.repeats) {
      observe(Of(Register::General(Register::kRcx)));
      if (result_.writes_flags) observe(Of(Register::General(Register::kRcx)), true);  // cmps and scas stop early.
    } else if ((stem_ == "DIV" || stem_ == "IDIV") && width_) {
      observe(sources_.front());
      observe(Of(Register::General(Register::kRax, std::max<uint8_t>(width_, 2))));
      if (width_ > 1) observe(Of(Register::General(Register::kRdx, width_)));
    } else if (StartsWithOneOf(name_, {"DIV_F", "DIVR_F", "FPREM"}) || name_ == "SQRT_F") {
      result_.unknown = true;  // The x87 stack cannot be read without changing it.
    } else if (StartsWithOneOf(name_, {"DIVS", "DIVP", "VDIVS", "VDIVP", "SQRTS", "SQRTP", "VSQRTS", "VSQRTP"})) {
      const bool divides = name_.contains("DIV");
      const StringRef type = name_.split(divides ? "DIV" : "SQRT").second;
      const uint8_t element = type[1] == 'D' ? 8 : type[1] == 'S' ? 4 : 2;
      const size_t end = sources_.size() - (sources_.back().kind == Kind::kImmediate);  // A rounding mode.
      for (size_t index = end - (divides ? 2 : 1); index < end; ++index) {
        Quantity operand = sources_[index];
        const bool broadcast = operand.kind == Kind::kMemory && name_.contains("mb");
        operand.bytes = type[0] == 'S' || broadcast ? element : RegisterAt(0).bytes;
        if (operand.bytes < 4) return void(result_.unknown = true);
        observe(operand);
      }
    }
  }

  const X86& x86_ = X86::Get();
  const llvm::MCInst& inst_;
  const llvm::MCInstrDesc& desc_;
  StringRef name_, stem_;
  uint8_t width_ = 0;
  bool string_ = false;
  std::vector<Quantity> sources_;
  Instruction result_;
};

}  // namespace

Instruction Describe(const llvm::MCInst& inst, bool repeated) { return Describer(inst, repeated).Run(); }

}  // namespace harnessgen::ct
