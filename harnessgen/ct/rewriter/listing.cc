#include "harnessgen/ct/rewriter/listing.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/MC/MCSection.h>
#include <llvm/MC/MCSymbolELF.h>

#include "harnessgen/ct/rewriter/assembler.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::ct {
namespace {

struct Piece {
  enum class Kind : uint8_t { kLabel, kInstruction, kBytes, kData };  // kData has no value yet, or is a fill.
  Kind kind;
  uint32_t event = 0;
  const llvm::MCSymbolELF* label = nullptr;
  llvm::MCInst inst;
  std::vector<uint8_t> bytes;
};

class Collector final : public CodeStreamer {
 public:
  explicit Collector(AssemblerRun& assembler) : CodeStreamer(assembler) {}

  void emitLabel(llvm::MCSymbol* symbol, llvm::SMLoc place) override {
    CodeStreamer::emitLabel(symbol, place);
    if (InCode()) Pieces().push_back({Piece::Kind::kLabel, events, static_cast<llvm::MCSymbolELF*>(symbol)});
  }

  void emitInstruction(const llvm::MCInst& inst, const llvm::MCSubtargetInfo& subtarget) override {
    CodeStreamer::emitInstruction(inst, subtarget);
    if (!InCode()) return;
    Pieces().push_back({Piece::Kind::kInstruction, events++, nullptr, inst});
    const llvm::MCInstrDesc& desc = X86::Get().instructions->get(inst.getOpcode());
    if (desc.getNumOperands() && desc.operands()[0].OperandType == llvm::MCOI::OPERAND_PCREL) {
      targets.insert(Describe(inst, false).target);
    }
  }

  void emitBytes(llvm::StringRef data) override {
    CodeStreamer::emitBytes(data);
    if (!InCode() || data.empty()) return;
    std::vector<Piece>& pieces = Pieces();
    if (pieces.empty() || pieces.back().kind != Piece::Kind::kBytes ||
        pieces.back().event + pieces.back().bytes.size() != events) {
      pieces.push_back({Piece::Kind::kBytes, events});
    }
    pieces.back().bytes.insert(pieces.back().bytes.end(), data.begin(), data.end());
    events += data.size();
  }

  void emitValueImpl(const llvm::MCExpr* value, unsigned size, llvm::SMLoc place) override {
    const uint32_t before = events;
    CodeStreamer::emitValueImpl(value, size, place);
    if (events == before) AddData();
  }

  void emitFill(const llvm::MCExpr& size, uint64_t value, llvm::SMLoc place) override {
    CodeStreamer::emitFill(size, value, place);
    constexpr uint64_t kNop = 0x90;
    if (value != kNop) AddData();
  }

  // Tables of exception handlers name their labels this way.
  void emitULEB128Value(const llvm::MCExpr* value) override {
    visitUsedExpr(*value);
    CodeStreamer::emitULEB128Value(value);
  }

  void visitUsedSymbol(const llvm::MCSymbol& symbol) override {
    CodeStreamer::visitUsedSymbol(symbol);
    used.insert(&symbol);
  }

  llvm::MapVector<llvm::MCSectionSubPair, std::vector<Piece>> sections;
  llvm::DenseSet<const llvm::MCSymbol*> used;
  std::set<std::string, std::less<>> targets;
  uint32_t events = 0;

 private:
  std::vector<Piece>& Pieces() { return sections[getCurrentSection()]; }

  void AddData() {
    if (InCode()) Pieces().push_back({Piece::Kind::kData, events});
  }
};

bool IsPrefix(uint8_t byte) {
  return (byte & 0xf0) == 0x40 || llvm::is_contained({0x66, 0x67, 0xf0, 0xf2, 0xf3, 0x2e, 0x3e, 0x26, 0x36}, byte);
}

// Turns the pieces of one section into statements. Raw bytes are code if control can reach them, else data.
class SectionLister {
 public:
  SectionLister(const Collector& collector, Listing& listing) : collector_(collector), listing_(listing) {}

  void Add(const Piece& piece) {
    switch (piece.kind) {
      case Piece::Kind::kLabel:
        return AddLabel(*piece.label);
      case Piece::Kind::kInstruction:
        return AddInstruction(Describe(piece.inst, repeated_), piece.event, piece.event);
      case Piece::Kind::kBytes:
        if (reachable_) AddBytes(piece);
        return;
      case Piece::Kind::kData:
        if (reachable_ && !after_call_) Refuse("data stands among its instructions");
    }
  }

 private:
  [[noreturn]] void Refuse(std::string_view why) const {
    throw Error("probes cannot be added to {}: {}", listing_.symbols[position_.symbol], why);
  }

  void AddLabel(const llvm::MCSymbolELF& label) {
    if (!label.isTemporary()) {
      position_ = {uint32_t(listing_.symbols.size())};
      listing_.symbols.emplace_back(label.getName());
    } else if (!collector_.used.contains(&label)) {
      return;
    }
    entry_ = true;
    const bool code =
        label.getType() == llvm::ELF::STT_FUNC || collector_.targets.contains(std::string_view(label.getName()));
    reachable_ = code || (reachable_ && !after_call_);  // A call may never return, and a table may follow it.
    after_call_ = false;
  }

  void AddInstruction(Instruction instruction, uint32_t first_event, uint32_t last_event) {
    first_event = std::exchange(prefix_event_, std::nullopt).value_or(first_event);
    repeated_ = instruction.prefix && instruction.repeats;
    reachable_ = true;
    if (instruction.prefix) return void(prefix_event_ = first_event);
    const Flow flow = instruction.flow;
    if (flow != Flow::kNext && instruction.relative && !instruction.indirect && instruction.target.empty()) {
      Refuse("a jump names its target by distance");
    }
    const llvm::MCSymbol* target = collector_.getContext().lookupSymbol(instruction.target);
    const bool local = !instruction.target.empty() && (!target || (target->isTemporary() && !target->isVariable()));
    const bool counted = !instruction.filler;
    listing_.statements.push_back({std::move(instruction), position_, first_event, last_event, entry_, local});
    position_.ordinal += counted;
    entry_ = false;
    reachable_ = flow == Flow::kNext || flow == Flow::kConditional || flow == Flow::kCall;
    after_call_ = flow == Flow::kCall;
  }

  void AddBytes(const Piece& piece) {
    for (uint32_t at = 0; at < piece.bytes.size() && reachable_;) {
      const auto rest = std::span(piece.bytes).subspan(at);
      const uint32_t event = piece.event + at;
      if (std::ranges::all_of(rest, IsPrefix)) {
        const bool repeats = repeated_ || llvm::is_contained(rest, 0xf2) || llvm::is_contained(rest, 0xf3);
        return AddInstruction({.prefix = true, .repeats = repeats}, event, event);
      }
      std::optional<Decoded> decoded = Decode(rest);
      if (!decoded) decoded = {{.unknown = true, .uses = 0xffff, .writes = 0xffff, .writes_flags = true}, rest.size()};
      if (decoded->instruction.relative) Refuse("an instruction written as bytes depends on its own address");
      at += decoded->size;
      AddInstruction(std::move(decoded->instruction), event, piece.event + at - 1);
    }
  }

  const Collector& collector_;
  Listing& listing_;
  Position position_;
  std::optional<uint32_t> prefix_event_;
  bool entry_ = true, reachable_ = false, after_call_ = false, repeated_ = false;
};

}  // namespace

Listing ReadListing(const std::string& assembly) {
  AssemblerRun assembler(assembly);
  Collector collector(assembler);
  assembler.Run(collector, false);
  Listing listing{.events = collector.events};
  for (const auto& [section, pieces] : collector.sections) {
    SectionLister lister(collector, listing);
    for (const Piece& piece : pieces) lister.Add(piece);
  }
  for (const llvm::MCSymbol* symbol : collector.used) {
    if (!symbol->isVariable() && symbol->isUndefined()) listing.imported.emplace(symbol->getName());
  }
  return listing;
}

}  // namespace harnessgen::ct
