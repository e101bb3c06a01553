// What the functions that a target reaches do with a value, wherever they copy it to.
#pragma once

#include <set>
#include <unordered_map>

#include "harnessgen/spec/program.h"

namespace harnessgen {

struct Usage {
  std::set<SlotName> copies;  // The slots that get the value, perhaps with something added.
  std::set<SlotName> exact;   // Those that get nothing but the value: locals and parameters.
  std::set<SlotName> parts;   // Those that get a multiple or a part of it.
  std::set<SlotName> indices, sizes, ordered, compared;
  int64_t highest_index = 0;
  std::optional<TypeId> cast;  // In the target's unit.
  bool tested = false, required = false, sign_tested = false;
  bool provides_for_null = false;  // The slot itself is tested, and holds nothing but the value.
  bool reads = false, writes = false, freed = false, escapes = false, recast = false;
  bool itself_freed = false, stored = false;  // From an exact copy; stored is in a field, a global or an array.
  bool moved = false, strided = false, string = false, zero_tested = false;
};

bool Overlap(const std::set<SlotName>& first, const std::set<SlotName>& second);

class Usages {
 public:
  // `reach` begins with the target.
  explicit Usages(const std::vector<const Function*>& reach);

  const Usage& Of(const SlotName& slot);
  bool Used(const SlotName& slot) const { return Has(slot, Fact::Kind::kUsed); }
  bool Assigned(const SlotName& slot) const { return Has(slot, Fact::Kind::kAssigned); }

 private:
  struct Entry {
    const Fact* fact;
    const Function* function;
  };

  bool Has(const SlotName& slot, Fact::Kind kind) const;
  const std::vector<Entry>& About(const SlotName& slot) const;
  void Note(const Entry& entry, bool exact, Usage& usage) const;

  const Function* target_;
  std::unordered_map<std::string_view, std::vector<Entry>> facts_;
  std::set<std::string_view> defined_, overwritten_;
  std::map<SlotName, Usage> known_;
};

}  // namespace harnessgen
