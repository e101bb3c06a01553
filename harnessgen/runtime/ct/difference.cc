#include "harnessgen/runtime/ct/difference.h"

#include <algorithm>
#include <optional>

#include "harnessgen/runtime/ct/cache.h"
#include "harnessgen/runtime/ct/reveal.h"

namespace harnessgen::ct {
namespace {

// Feeds both calls' addresses to a cache each, until one hits where the other misses.
class CachePair {
 public:
  // Returns the access to blame. One that is the same in both calls only shows what an earlier one loaded or evicted.
  std::optional<Difference> Access(const Difference& access, uint32_t first, uint32_t second, uint32_t bytes) {
    if (differed_) return std::nullopt;
    for (uint64_t offset = 0; offset < bytes; offset += Cache::kLineBytes) {
      const uint32_t a = (first + offset) / Cache::kLineBytes, b = (second + offset) / Cache::kLineBytes;
      if (a != b) last_ = loaders_[a] = loaders_[b] = access;
      differed_ = caches_[0].Touch(a) != caches_[1].Touch(b);
      if (differed_) return loaders_.contains(a) ? loaders_[a] : last_;
    }
    return std::nullopt;
  }

 private:
  Cache caches_[2];
  std::unordered_map<uint32_t, Difference> loaders_;
  Difference last_{};
  bool differed_ = false;
};

}  // namespace

void Compare(Words first, Words second, Leakage leakage, std::vector<Difference>& differences) {
  differences.clear();
  if (std::ranges::equal(first, second)) return;
  std::optional<CachePair> caches;
  if (leakage == Leakage::kCache) caches.emplace();
  const size_t shared = std::min(first.size(), second.size());
  uint32_t code = 0;  // The last block that is no model.
  for (uint32_t at = 0; at < shared;) {
    if (first[at] != second[at]) return differences.push_back({code, 0});
    const Block& block = BlockAt(&first[at]);
    if (at + block.words > shared) return;  // A crash cut it short.
    const bool model = block.transfer == Transfer::kModel;
    if (!model) code = at;
    for (uint32_t word = 1; word < block.words; ++word) {
      const Word a = first[at + word], b = second[at + word];
      const Difference difference{code, word, model ? int32_t(block.number) : -1, caches && word <= block.addresses};
      if (!difference.cache) {
        if (a != b) differences.push_back(difference);
        continue;
      }
      const uint32_t length = model ? first[at + 1 + Revealed::kPointers] : 1;
      const uint32_t bytes = model && (a == 0 || length > INT32_MAX) ? a != 0 : length;
      if (const auto blamed = caches->Access(difference, a, b, bytes)) differences.push_back(*blamed);
    }
    at += block.words;
    // One call left through a jump to code without probes, where the other went on.
    if (at == shared && first.size() != second.size() && !model && block.jump) differences.push_back({code, 0});
  }
}

Context ContextOf(Words trace, uint32_t end) {
  Context context;
  std::vector<uint32_t> open;
  for (uint32_t at = 0; at <= end; at += BlockAt(&trace[at]).words) {
    const Block& block = BlockAt(&trace[at]);
    if (block.transfer == Transfer::kModel) continue;
    if (!open.empty() && block.number == open.back() + 1) open.pop_back();
    if (at == end) break;
    context.visits += trace[at] == trace[end];
    if (block.calls) open.push_back(block.number);
  }
  context.depth = std::min(open.size(), Context::kMaxCallers);
  std::copy_n(open.rbegin(), context.depth, context.callers.begin());
  return context;
}

}  // namespace harnessgen::ct
