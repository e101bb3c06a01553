#include "harnessgen/runtime/ct/feedback.h"

#include <dlfcn.h>

#include "harnessgen/runtime/ct/reveal.h"

extern "C" void hg_agree_on(const void* value, unsigned long size);

namespace harnessgen::ct {
namespace {

// Alignment may put padding between a function's address and its first block.
constexpr uint64_t kMaxPadding = 64;

// What annotations and stubs call in the runtime.
const uint64_t kOwnFunctions[] = {reinterpret_cast<uint64_t>(hg_sets_up), reinterpret_cast<uint64_t>(hg_require),
                                  reinterpret_cast<uint64_t>(hg_stub_result), reinterpret_cast<uint64_t>(hg_agree_on)};

bool Holds(const Decision& decision, uint64_t left, uint64_t right) {
  const auto code = static_cast<uint8_t>(decision.tested);
  const bool below = decision.reading == Decision::kReal   ? std::bit_cast<double>(left) < std::bit_cast<double>(right)
                     : decision.tested >= Condition::kLess ? int64_t(left) < int64_t(right)
                                                           : left < right;
  const bool equal = left == right;
  const auto even = Condition(code & ~1);
  const bool holds =
      even == Condition::kEqual ? equal : below || (equal && even != Condition::kBelow && even != Condition::kLess);
  return holds != code % 2;  // An odd code is the opposite of the one before it.
}

Event ReadOperands(const Word* header, const Decision& decision) {
  const auto [left, right] = *OperandsAt(header + decision.slot);
  if (decision.reading == Decision::kReal) {
    const auto widen = [&](uint64_t bits) {
      return decision.bytes == 8 ? bits : std::bit_cast<uint64_t>(double{std::bit_cast<float>(uint32_t(bits))});
    };
    return {.left = widen(left), .right = widen(right)};
  }
  const unsigned spare = 64 - 8 * decision.bytes;
  const auto extend = [&](uint64_t bits) {
    return decision.tested >= Condition::kLess ? uint64_t(int64_t(bits << spare) >> spare) : bits << spare >> spare;
  };
  return decision.reading == Decision::kMasked ? Event{.left = extend(left & right)}
                                               : Event{.left = extend(left), .right = extend(right)};
}

Revealed RevealedAt(const Word* header) { return {header[1], header[2], header[3], header[4]}; }

// `header` is that of a call to memcmp or its kin. The distance falls with each byte that matches.
Event ReadBytes(const Word* header, Trace& trace) {
  const Revealed revealed = RevealedAt(header);
  const ComparedBytes& compared = ComparedAt(header);
  const uint32_t at = revealed.extent % ComparedBytes::kMax;
  const auto byte = [&](int side) { return at < compared.sizes[side] ? compared.bytes[side][at] : 0; };
  const int64_t gap = byte(0) - byte(1), later = std::min(revealed.length, 4096U) - std::min(revealed.extent, 4096U);
  if (gap == 0) return {.outcome = 1, .right = Trace::kMaxComparisons};
  const Event event{.left = uint64_t(gap + (gap < 0 ? -256 : 256) * later), .right = trace.compared};
  if (trace.compared == Trace::kMaxComparisons) return event;
  Comparison& kept = trace.comparisons[trace.compared++];
  for (const int side : {0, 1}) {
    kept.length[side] = compared.sizes[side];
    std::memcpy(kept.text[side], compared.bytes[side], ComparedBytes::kMax);
  }
  return event;
}

// A call to an indirect function goes to a `jmp *slot(%rip)` of the linker's.
uint64_t ThroughLinkageTable(uint64_t target) {
  const auto* code = reinterpret_cast<const uint8_t*>(target);
  if (target == 0 || target > UINT32_MAX || code[0] != 0xff || code[1] != 0x25) return target;
  return LoadBits(code + 6 + int32_t(LoadBits(code + 2, 4)), 8);
}

void Mark(std::atomic<uint8_t>& reached, uint8_t way) {
  if ((reached.load(std::memory_order_relaxed) & way) != way) reached |= way;
}

}  // namespace

// Returns whether the outcome is new.
inline bool Feedback::Add(const Event& event, Trace& trace) {
  trace.Add(2 * event.site + event.outcome, event);
  const uint8_t before = outcomes_[event.site];
  return (outcomes_[event.site] |= 1 << event.outcome) != before;
}

void Feedback::NoteOnce(Note::Kind kind, const Block& block, uint64_t address) {
  if (!noted_.emplace(block.number, address).second) return;
  Note note{.kind = kind, .point = {block.number}, .address = address};
  Dl_info info{};
  if (address && dladdr(reinterpret_cast<void*>(address), &info) && (info.dli_sname || address > UINT32_MAX)) {
    std::string_view(info.dli_sname ? info.dli_sname : info.dli_fname).copy(note.name.data(), note.name.size() - 1);
  }
  ledger_.Add(note);
}

void Feedback::CheckTransfer(const Word* header, const Block* next) {
  const Block& block = BlockAt(header);
  uint64_t target = block.callee;
  if (block.transfer == Transfer::kIndirect) std::memcpy(&target, header + block.words - 2, sizeof target);
  if (next && next->transfer == Transfer::kModel) {
    const bool formats = kLibraryModels[next->number].scan == Scan::kFormat;
    if (formats && RevealedAt(header + block.words).length == Revealed::kUnseen)
      NoteOnce(Note::Kind::kFormat, block, 0);
    return;
  }
  if (next && next->code - target < kMaxPadding) return;
  if (next && next->code - ThroughLinkageTable(target) < kMaxPadding) return;
  if (std::ranges::count(kOwnFunctions, target)) return;
  const bool conditional = block.transfer == Transfer::kDirect && block.jump;
  if (next && conditional && next->number == block.number + 1) return;
  NoteOnce(Note::Kind::kUnobserved, block, target);
}

bool Feedback::Read(const Call& call, size_t live, Trace& trace) {
  const uint8_t fate = call.completed() ? kInWholeCall : call.broke() ? kInBrokenCall : 0;
  if (call.broke() && !call.words.empty()) Mark(ledger_.reached(call.last_block()), kInBrokenCall | kBrokeHere);
  const bool news = Read(call.set_up, Part::kSetUp, 0, SIZE_MAX, trace);
  return Read(call.words, call.ending == Ending::kReturned ? Part::kCall : Part::kBrokenCall, fate, live, trace) ||
         news;
}

bool Feedback::Read(Words words, Part part, uint8_t fate, size_t live, Trace& trace) {
  bool news = false;
  const Word* end = words.data() + words.size();
  for (const Word *header = words.data(), *after = nullptr; header < end; header = after) {
    const Block& block = BlockAt(header);
    after = header + block.words;
    if (block.transfer == Transfer::kModel) continue;
    const Block* next = after < end ? &BlockAt(after) : nullptr;
    const bool exposed = size_t(after - words.data()) >= live;
    if (exposed && block.unknown) NoteOnce(Note::Kind::kUnknown, block, 0);
    if (!next && part != Part::kCall) break;  // Its operands may not have been written.
    const bool fell = next && next->number == block.number + 1 && next->transfer != Transfer::kModel;
    if (exposed && block.transfer != Transfer::kLocal) CheckTransfer(header, next);
    if (part != Part::kSetUp) Mark(ledger_.reached(block.number), fate | (fell ? kFellThrough : kJumped));

    for (uint32_t index = 0; index < block.decision_count; ++index) {
      const Decision& decision = block.decisions()[index];
      Event event;
      if (decision.tested == Condition::kSameParts) {
        if (parts_.EndsBefore(header)) news |= Add(parts_.Finish(trace), trace);
        parts_.Add(header, index);
        continue;
      }
      if (decision.tested == Condition::kSameBytes) {
        if (!next || next->transfer != Transfer::kModel) continue;
        event = ReadBytes(after, trace);
      } else if (decision.tested != Condition::kUnknown) {
        event = ReadOperands(header, decision);
        if (!decision.jumps) event.outcome = Holds(decision, event.left, event.right);
      }
      if (decision.jumps) event.outcome = !fell;
      event.site = block.first_site + index;
      news |= Add(event, trace);
    }
  }
  if (!parts_.empty()) news |= Add(parts_.Finish(trace), trace);
  return news;
}

void Feedback::NoteSecretOperands(Words first, Words second) const {
  for (size_t at = 0; at + 1 < first.size(); at += BlockAt(&first[at]).words) {
    const Block& block = BlockAt(&first[at]);
    for (const Decision& decision : std::span(block.decisions(), block.decision_count)) {
      if (!decision.jumps || decision.tested == Condition::kUnknown) continue;
      const Event one = ReadOperands(&first[at], decision), other = ReadOperands(&second[at], decision);
      if (one.left != other.left || one.right != other.right) Mark(ledger_.reached(block.number), kTestsSecret);
    }
  }
}

}  // namespace harnessgen::ct
