#include "harnessgen/spec/usage.h"

namespace harnessgen {
namespace {

using enum Fact::Kind;

// Fields, globals and results mix the values of many sources, so a test of one says little about any of them.
bool IsLocal(const SlotName& slot) {
  const size_t mark = slot.find_last_of("#/.:");
  return mark != SlotName::npos && (slot[mark] == '/' || (slot[mark] == '#' && slot[mark + 1] != 'r'));
}

}  // namespace

bool Overlap(const std::set<SlotName>& first, const std::set<SlotName>& second) {
  if (first.size() > second.size()) return Overlap(second, first);
  return std::ranges::any_of(first, [&](const SlotName& slot) { return second.contains(slot); });
}

Usages::Usages(const std::vector<const Function*>& reach) : target_(reach.empty() ? nullptr : reach[0]) {
  for (const Function* function : reach) {
    defined_.insert(function->key);
    for (const Fact& fact : function->facts) {
      facts_[fact.slot].push_back({&fact, function});
      if (fact.kind == kFlows && function == target_) overwritten_.insert(fact.other);
    }
  }
}

const std::vector<Usages::Entry>& Usages::About(const SlotName& slot) const {
  static const std::vector<Entry> kNothing;
  const auto found = facts_.find(slot);
  return found == facts_.end() ? kNothing : found->second;
}

bool Usages::Has(const SlotName& slot, Fact::Kind kind) const {
  return std::ranges::any_of(About(slot), [&](const Entry& entry) { return entry.fact->kind == kind; });
}

const Usage& Usages::Of(const SlotName& slot) {
  if (const auto found = known_.find(slot); found != known_.end()) return found->second;
  // For each slot, the most direct way in which the value gets there.
  std::map<SlotName, Fact::Kind> reached;
  std::vector<std::pair<SlotName, Fact::Kind>> pending = {{slot, kFlows}};
  if (slot.ends_with('*')) {
    for (const SlotName& holder : Of(slot.substr(0, slot.size() - 1)).copies)
      pending.emplace_back(holder + '*', kFlows);
  }
  while (!pending.empty()) {
    const auto [at, how] = std::move(pending.back());
    pending.pop_back();
    const auto [known, added] = reached.try_emplace(at, how);
    if (!added && known->second <= how) continue;
    known->second = how;
    for (const auto& [fact, function] : About(at)) {
      if (fact->kind <= kScales)
        pending.emplace_back(fact->other, std::max({how, fact->kind, IsLocal(fact->other) ? kFlows : kDerives}));
    }
  }
  Usage usage;
  for (const auto& [at, how] : reached) {
    (how == kScales ? usage.parts : usage.copies).insert(at);
    if (how == kScales) continue;
    if (how == kFlows) usage.exact.insert(at);
    for (const Entry& entry : About(at)) Note(entry, how == kFlows, usage);
  }
  const auto in_target = [&](Fact::Kind kind) {
    return std::ranges::any_of(About(slot),
                               [&](const Entry& x) { return x.function == target_ && x.fact->kind == kind; });
  };
  usage.provides_for_null = in_target(kTestedForNull) && !overwritten_.contains(slot);
  usage.required = in_target(kRequired);
  usage.sign_tested = in_target(kTestedForSign);
  return known_[slot] = std::move(usage);
}

void Usages::Note(const Entry& entry, bool exact, Usage& usage) const {
  const Fact& fact = *entry.fact;
  switch (fact.kind) {
    case kTestedForNull:
      usage.tested |= exact;
      break;
    case kReads:
      usage.reads = true;
      break;
    case kWrites:
      usage.writes = true;
      break;
    case kFreed:
      usage.freed = true;
      usage.itself_freed |= exact;
      break;
    case kFlows:
      usage.stored |= exact && (fact.other.ends_with('*') || (!IsLocal(fact.other) && !fact.other.ends_with("#r")));
      break;
    case kMoved:
      usage.moved = true;
      break;
    case kStrided:
      usage.strided = true;
      break;
    case kString:
      usage.string = true;
      break;
    case kEndsAtZero:
      usage.zero_tested = true;
      break;
    case kEscapes:
      usage.escapes = true;
      break;
    case kIndexedAt:
      usage.highest_index = std::max(usage.highest_index, exact ? fact.number : 0);
      break;
    case kIndexedBy:
      usage.indices.insert(fact.other);
      break;
    case kCompared:
      usage.compared.insert(fact.other);
      break;
    case kSizedBy:
      usage.strided |= fact.number != 0;
      if (fact.number == 0) usage.sizes.insert(fact.other);
      break;
    case kOrdered:
      if (fact.number == 0) usage.ordered.insert(fact.other);
      break;
    case kCast:
      usage.recast = true;
      if (!usage.cast && exact && entry.function->unit == target_->unit) usage.cast = fact.number;
      break;
    case kPassed:
      if (defined_.contains(fact.other)) break;
      usage.reads = usage.escapes = true;
      usage.writes |= fact.number == 0;
      usage.string |= fact.number == 2;
      break;
    default:
      break;
  }
}

}  // namespace harnessgen
