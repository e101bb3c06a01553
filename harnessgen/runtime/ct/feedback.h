// Reads one call's trace for the search: its decisions become events, and what ran unobserved goes to the ledger.
#pragma once

#include <set>

#include "harnessgen/runtime/ct/pair.h"
#include "harnessgen/runtime/ct/parts.h"
#include "mutators/trace.h"

namespace harnessgen::ct {

class Feedback {
 public:
  Feedback(const Model& model, const Ledger& ledger) : ledger_(ledger), outcomes_(model.sites.size()) {}

  // Returns whether some decision had an outcome for the first time. Secrets exist from word `live` of the call on.
  bool Read(const Call& call, size_t live, Trace& trace);
  // Notes the jumps that two calls with the same trace took alike, but for different operands.
  void NoteSecretOperands(Words first, Words second) const;

 private:
  // Of the set-up, only the decisions count.
  enum class Part : uint8_t { kSetUp, kCall, kBrokenCall };

  // `fate` says how the call ended, for the ledger.
  bool Read(Words words, Part part, uint8_t fate, size_t live, Trace& trace);
  bool Add(const Event& event, Trace& trace);
  void CheckTransfer(const Word* header, const Block* next);
  void NoteOnce(Note::Kind kind, const Block& block, uint64_t address);

  const Ledger& ledger_;
  std::vector<uint8_t> outcomes_;  // For each site, a bit for each that was seen.
  std::set<std::pair<uint32_t, uint64_t>> noted_;
  ComparedParts parts_;
};

}  // namespace harnessgen::ct
