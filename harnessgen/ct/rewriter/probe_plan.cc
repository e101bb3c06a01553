#include "harnessgen/ct/rewriter/probe_plan.h"

#include <bit>

#include "harnessgen/runtime/ct/models.h"

namespace harnessgen::ct {
namespace {

using Kind = Quantity::Kind;

constexpr uint16_t kBorrowable = 0xff00;  // r8 to r15, which no instruction uses without naming them.
constexpr size_t kMaxDecisions = 64;      // Of moves and sets in one block; its jump always counts.

// A step, and when it happens: 2n is before statement n, and 2n + 1 after it.
struct Timed {
  uint32_t time;
  Step step;
};

unsigned WordsOf(const Quantity& value) { return value.kind == Kind::kSigns ? 1 : (value.bytes + 3) / 4; }

Condition ConditionOf(uint8_t condition, const FlagSource& comparison) {
  constexpr uint8_t kSign = 8, kNoSign = 9;
  if (condition == kSign || condition == kNoSign)
    return condition == kSign ? Condition::kLess : Condition::kGreaterOrEqual;
  const auto tested = Condition(condition);
  const bool carries = tested >= Condition::kBelow && tested <= Condition::kAbove;
  if (tested == Condition::kEqual || tested == Condition::kNotEqual || tested >= Condition::kLess) return tested;
  return carries && !comparison.of_result && comparison.reading != Decision::kMasked ? tested : Condition::kUnknown;
}

class Planner {
 public:
  Planner(const Listing& listing, Leakage leakage) : statements_(listing.statements), leakage_(leakage) {}

  ProbePlan Run() {
    for (uint32_t first = 0, last = 0; first < statements_.size(); first = ++last) {
      while (At(last).flow == Flow::kNext && last + 1 < statements_.size() && !statements_[last + 1].entry) ++last;
      PlanBlock(first, last);
    }
    return std::move(plan_);
  }

 private:
  // The instruction that last set the flags, and where its operands go once a decision needs them.
  struct Flags {
    uint32_t statement;
    std::optional<int32_t> slot;
  };

  const Instruction& At(uint32_t statement) const { return statements_[statement].instruction; }

  void PlanBlock(uint32_t first, uint32_t last) {
    block_ = {.first = first, .last = last};
    steps_ = {{2 * first, {Step::Kind::kBegin}}};
    ObserveAddresses();
    block_.addresses = block_.words.size() - 1;
    ObserveOthers(
        [](const Observation& seen) { return seen.value.kind != Kind::kAddress && seen.channel != Channel::kBranch; });
    const uint32_t slots = Decide();
    const Statement& exit = statements_[last];
    const uint32_t target_words = exit.instruction.indirect ? 2 : 0;
    while (block_.words.size() + target_words < slots) Observe(2 * first, {.kind = Kind::kImmediate, .bytes = 4});
    ObserveOthers([](const Observation& seen) { return seen.channel == Channel::kBranch; });
    if (exit.instruction.indirect) block_.transfer = Transfer::kIndirect;
    if (!exit.instruction.target.empty() && !exit.local) block_.transfer = Transfer::kDirect;
    if (exit.instruction.flow != Flow::kNext) block_.words[0].push_back({last, Channel::kBranch});
    if (flags_ && flags_->slot) *flags_->slot -= block_.words.size();

    BorrowRegisters();
    for (uint32_t statement = first; statement <= last; ++statement) {
      if (At(statement).unknown && !block_.unknown) block_.unknown = statement;
      if (At(statement).client_request) Emit(2 * statement, {Step::Kind::kRequest});
    }
    const Flow flow = exit.instruction.flow;
    block_.steerable =
        flow == Flow::kConditional ? !exit.instruction.counts : flow == Flow::kJump && exit.instruction.indirect;
    if (block_.steerable) Emit(2 * last, {Step::Kind::kJump});
    plan_.blocks.push_back(std::move(block_));
  }

  // Returns the first of the words that the value gets.
  uint32_t Observe(uint32_t time, const Quantity& value) {
    const uint32_t word = block_.words.size();
    steps_.push_back({time, {.kind = Step::Kind::kObserve, .word = word, .value = value}});
    block_.words.resize(word + WordsOf(value));
    return word;
  }

  void ObserveAddresses() {
    std::map<std::tuple<Register, Register, uint8_t>, uint32_t> recorded;
    for (uint32_t statement = block_.first; statement <= block_.last; ++statement) {
      for (auto [channel, value, after] : At(statement).observations) {
        if (value.kind != Kind::kAddress) continue;
        Address& address = value.address;
        if (leakage_ == Leakage::kAddress || address.linker_relaxes) {
          if (!value.registers()) continue;
          address = {.base = address.base, .index = address.index, .scale = address.scale};
        }
        if (leakage_ == Leakage::kCache) recorded.clear();
        const auto [known, fresh] = recorded.try_emplace({address.base, address.index, address.scale});
        if (fresh) known->second = Observe(2 * statement, value);
        block_.words[known->second].push_back({statement, channel});
      }
      std::erase_if(recorded, [&](const auto& entry) {
        return (std::get<0>(entry.first).bit() | std::get<1>(entry.first).bit()) & At(statement).writes;
      });
    }
  }

  void ObserveOthers(bool (*wanted)(const Observation&)) {
    for (uint32_t statement = block_.first; statement <= block_.last; ++statement) {
      for (const Observation& seen : At(statement).observations) {
        if (!wanted(seen)) continue;
        for (uint32_t word = Observe(2 * statement + seen.after, seen.value); word < block_.words.size(); ++word) {
          block_.words[word].push_back({statement, seen.channel});
        }
      }
    }
  }

  // Ciphers are full of XORs, but they rotate the results or have few ORs. A wrong guess here costs only time.
  bool ComparesParts(uint32_t statement) const {
    constexpr uint32_t kWindow = 64;
    if (At(statement).contrasted.empty()) return false;
    if (At(statement).role == Role::kEquates) {  // Unless it asks whether what was accumulated is zero.
      const uint32_t count = std::min(statement - block_.first, kWindow);
      return std::ranges::none_of(std::span(statements_).subspan(statement - count, count),
                                  [](const Statement& earlier) { return earlier.instruction.role == Role::kClears; });
    }
    if (At(statement).role == Role::kAccumulates) return true;
    unsigned contrasts = 0, accumulations = 0;
    for (uint32_t later = statement + 1; later <= std::min(block_.last, statement + kWindow); ++later) {
      if (At(later).role == Role::kShifts && accumulations == 0) return false;
      contrasts += At(later).role == Role::kContrasts;
      accumulations += At(later).role == Role::kAccumulates;
    }
    return accumulations > 0 && contrasts <= accumulations;
  }

  // Returns how many slots its operands fill.
  uint32_t DecideParts(uint32_t statement, uint32_t slot) {
    const std::vector<Quantity>& operands = At(statement).contrasted;
    const Decision decision{int32_t(slot), Condition::kSameParts, operands[0].bytes};
    const uint32_t further = decision.stride() / sizeof(OperandPair);
    steps_.push_back({2 * statement, {.kind = Step::Kind::kLeft, .word = slot, .value = operands[0]}});
    steps_.push_back(
        {2 * statement,
         {.kind = further ? Step::Kind::kLeft : Step::Kind::kRight, .word = slot + further, .value = operands[1]}});
    block_.decisions.push_back(decision);
    return std::max(1U, 2 * further);
  }

  // Returns how many pairs of operands the block stores.
  uint32_t Decide() {
    // A second jump on the same flags finds their operands in the block before.
    const bool continues = block_.first > 0 && !statements_[block_.first].entry &&
                           At(block_.first - 1).flow == Flow::kConditional && flags_ && flags_->slot;
    if (!continues) flags_.reset();
    uint32_t slots = 0;
    for (uint32_t statement = block_.first; statement <= block_.last; ++statement) {
      const Instruction& instruction = At(statement);
      const bool jumps = instruction.flow == Flow::kConditional;
      const FlagSource* comparison = flags_ ? &*At(flags_->statement).comparison : nullptr;
      const Condition tested =
          comparison && instruction.condition ? ConditionOf(*instruction.condition, *comparison) : Condition::kUnknown;
      const bool news = tested != Condition::kUnknown && !flags_->slot && block_.decisions.size() < kMaxDecisions;
      if (jumps || news) {
        Decision decision{.tested = tested, .jumps = jumps};
        if (tested != Condition::kUnknown) {
          if (!flags_->slot) {
            const uint32_t time = 2 * flags_->statement + comparison->of_result;
            steps_.push_back({time, {.kind = Step::Kind::kLeft, .word = slots, .value = comparison->left}});
            steps_.push_back({time, {.kind = Step::Kind::kRight, .word = slots, .value = comparison->right}});
            flags_->slot = slots++;
          }
          decision = {*flags_->slot, tested, comparison->left.bytes, comparison->reading, jumps};
        }
        block_.decisions.push_back(decision);
      }
      if (ComparesParts(statement) && block_.decisions.size() < kMaxDecisions) slots += DecideParts(statement, slots);
      if (instruction.writes_flags) flags_ = instruction.comparison ? std::optional(Flags{statement}) : std::nullopt;
    }
    if (const int model = FindLibraryModel(At(block_.last).target); model >= 0 && kLibraryModels[model].compares()) {
      block_.decisions.push_back({.tested = Condition::kSameBytes});
    }
    return slots;
  }

  // Keeps the same registers for as many steps as the instructions between them allow.
  void BorrowRegisters() {
    std::ranges::sort(steps_, {},
                      [](const Timed& timed) { return std::tuple(timed.time, timed.step.kind, timed.step.word); });
    for (size_t begin = 0, end = 0; begin < steps_.size(); begin = end) {
      uint16_t free = kBorrowable;
      bool scratch = false;
      for (; end < steps_.size(); ++end) {
        const Quantity& value = steps_[end].step.value;
        uint16_t left = free & ~value.registers();
        if (end > begin) left &= ~UsedBetween(steps_[end - 1].time, steps_[end].time);
        if (std::popcount(left) < 1 + (scratch || NeedsScratch(value))) break;
        free = left;
        scratch |= NeedsScratch(value);
      }
      const auto take = [&] {
        const uint8_t number = std::countr_zero(free);
        free &= free - 1;
        return Register::General(number);
      };
      Step borrowed{.kind = Step::Kind::kBorrow, .cursor = take(), .scratch = scratch ? take() : Register()};
      if (begin > 0) Emit(steps_[begin].time, borrowed);
      for (auto& [time, step] : std::span(steps_).subspan(begin, end - begin)) {
        step.cursor = borrowed.cursor;
        step.scratch = borrowed.scratch;
        Emit(time, step);
      }
      borrowed.kind = Step::Kind::kGiveBack;
      Emit(steps_[end - 1].time, borrowed);
    }
  }

  uint16_t UsedBetween(uint32_t from, uint32_t to) const {
    uint16_t used = 0;
    for (uint32_t statement = (from + 1) / 2; statement < (to + 1) / 2; ++statement) used |= At(statement).uses;
    return used;
  }

  void Emit(uint32_t time, Step step) {
    const Statement& statement = statements_[time / 2];
    step.block = plan_.blocks.size();
    plan_.steps[time % 2 ? 2 * statement.last_event + 1 : 2 * statement.first_event].push_back(step);
  }

  const std::vector<Statement>& statements_;
  const Leakage leakage_;
  ProbePlan plan_;
  PlannedBlock block_;
  std::vector<Timed> steps_;
  std::optional<Flags> flags_;
};

}  // namespace

bool NeedsScratch(const Quantity& value) {
  const Address& address = value.address;
  switch (value.kind) {
    case Kind::kImmediate:
      return false;
    case Kind::kAddress:
      return address.index || address.displacement || address.symbolic >= 0 || !address.base.bit();
    case Kind::kRegister:
      return value.reg && value.bytes < 4;
    default:
      return true;
  }
}

ProbePlan PlanProbes(const Listing& listing, Leakage leakage) { return Planner(listing, leakage).Run(); }

}  // namespace harnessgen::ct
