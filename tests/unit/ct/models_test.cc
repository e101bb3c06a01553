// The models of the cache, the heap and the C library.
#include "harnessgen/runtime/ct/reveal.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <sys/mman.h>

#include <cstring>

#include "harnessgen/runtime/ct/cache.h"
#include "harnessgen/runtime/ct/heap.h"

namespace harnessgen::ct {
namespace {

Revealed Revealing(std::string_view function, auto... arguments) {
  const auto byte_at = [](uint64_t address) { return *reinterpret_cast<const uint8_t*>(address); };
  return Reveal(kLibraryModels.at(FindLibraryModel(function)), {uint64_t(arguments)...}, byte_at);
}

uint32_t Extent(std::string_view function, auto... arguments) { return Revealing(function, arguments...).extent; }

RC_GTEST_PROP(LibraryModels, StopWhereTheLibraryDoes, ()) {
  const auto letters = rc::gen::container<std::string>(rc::gen::element('a', 'a', 'a', 'b', 'B'));
  const std::string first = *letters, second = *letters;
  const char *a = first.c_str(), *b = second.c_str();
  const size_t shared = std::min(first.size(), second.size());
  RC_ASSERT(Extent("strlen", a) == first.size());
  RC_ASSERT(Extent("strchr", a, 'b') == size_t(strchrnul(a, 'b') - a));
  RC_ASSERT((Extent("memcmp", a, b, shared) == shared) == (std::memcmp(a, b, shared) == 0));
  RC_ASSERT(Extent("strcmp", a, b) == size_t(std::ranges::mismatch(first, second).in1 - first.begin()));
  RC_ASSERT(strncasecmp(a, b, Extent("strcasecmp", a, b)) == 0);
  RC_ASSERT(Extent("strcasecmp", a, b) == shared || strncasecmp(a, b, Extent("strcasecmp", a, b) + 1) != 0);
  RC_ASSERT(Extent("memcpy", a, b, shared) == 0U);
}

TEST(LibraryModels, SeeWhatAFormatPrintsAndNothingElse) {
  EXPECT_EQ(Extent("printf", "%02x%% %s", 1, "a", 7), Extent("printf", "%02x%% %s", 1 + (1L << 32), "a", 8));
  EXPECT_NE(Extent("printf", "%02x%% %s", 1, "a"), Extent("printf", "%02x%% %s", 1, "b"));
  EXPECT_NE(Extent("snprintf", 0, 0, "%zu", 1), Extent("snprintf", 0, 0, "%zu", 1 + (1L << 32)));
  for (const char* format : {"%f", "%*d", "%.3s", "%1$d", "%d %d %d %d %d %d", "%"}) {
    EXPECT_EQ(Revealing("printf", format).length, Revealed::kUnseen) << format;
  }
}

TEST(Cache, EvictsTheLeastRecentlyUsed) {
  Cache cache;
  for (uint32_t line = 0; line < 512; ++line) EXPECT_FALSE(cache.Touch(line));
  EXPECT_TRUE(cache.Touch(0));
  EXPECT_FALSE(cache.Touch(512));
  EXPECT_TRUE(cache.Touch(0));
  EXPECT_TRUE(cache.Touch(2));
  EXPECT_FALSE(cache.Touch(1));
}

RC_GTEST_PROP(Heap, GivesEqualRequestsEqualBlocksThatDoNotOverlap, (const std::vector<uint16_t>& sizes)) {
  static void* const memory =
      mmap(nullptr, kHeapBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ReserveHeap(memory);
  const auto run = [&] {
    std::map<char*, size_t> live;
    for (const uint16_t size : sizes) {
      if (size % 3 == 0 && !live.empty()) Release(live.extract(live.begin()).key());
      RC_ASSERT(live.emplace(static_cast<char*>(Allocate(size, size % 2 ? 16 : 64)), size).second);
    }
    RC_ASSERT(ResetHeap() == !live.empty());
    return live;
  };
  const std::map<char*, size_t> blocks = run();
  RC_ASSERT(bool(run() == blocks));
  const char* end = nullptr;
  for (const auto& [start, size] : blocks) {
    RC_ASSERT(bool(start >= end && reinterpret_cast<uintptr_t>(start) % (size % 2 ? 16 : 64) == 0));
    end = start + size;
  }
}

}  // namespace
}  // namespace harnessgen::ct
