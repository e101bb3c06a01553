// Replacements for AddressSanitizer's reports. Writing one takes as long as a thousand executions, and the search
// needs only the address. The finding's report comes later, from a build with no probes.
#include "harnessgen/runtime/guard.h"
#include "harnessgen/runtime/sanitizer.h"

using namespace harnessgen;
using namespace harnessgen::runtime;

#define CALLER reinterpret_cast<uintptr_t>(__builtin_return_address(0))

namespace {

void CheckRange(const void* begin, size_t size, uintptr_t caller) {
  constexpr size_t kSmall = 64, kScanned = 16 << 20, kBytesPerStep = 64;
  if (!Armed() || size == 0) return;
  const auto first = reinterpret_cast<uintptr_t>(begin);
  // Outside the program's memory there is no shadow to ask.
  if (first >> 47 || first < 4096) EscapeFromAccess(first, size, caller);
  const auto bad = reinterpret_cast<uintptr_t>(__asan_region_is_poisoned(begin, std::min(size, kScanned)));
  if (bad) EscapeFromAccess(bad, size - (bad - first), caller);
  if (size > kSmall) execution.steps_left -= static_cast<int64_t>(std::min(size, kScanned) / kBytesPerStep);
}

}  // namespace

// The tail calls keep these out of a real report's stack.
#define WRAP_REPORT(name, bytes)                                           \
  void __real___asan_report_##name(uintptr_t, size_t);                     \
  void __wrap___asan_report_##name(uintptr_t address, size_t size) {       \
    if (Armed()) EscapeFromAccess(address, bytes, CALLER);                 \
    [[clang::musttail]] return __real___asan_report_##name(address, size); \
  }
#define WRAP_REPORTS(access)  \
  WRAP_REPORT(access##1, 1)   \
  WRAP_REPORT(access##2, 2)   \
  WRAP_REPORT(access##4, 4)   \
  WRAP_REPORT(access##8, 8)   \
  WRAP_REPORT(access##16, 16) \
  WRAP_REPORT(access##_n, size)

extern "C" {

// The sanitizer and libFuzzer each ask whether they are the first to see a crash. Both have to act: one reports it, and
// the other saves its input.
int __wrap___sanitizer_acquire_crash_state() { return 1; }

WRAP_REPORTS(load)
WRAP_REPORTS(store)

void* __real___asan_memcpy(void*, const void*, size_t);
void* __real___asan_memmove(void*, const void*, size_t);
void* __real___asan_memset(void*, int, size_t);

void* __wrap___asan_memcpy(void* to, const void* from, size_t size) {
  CheckRange(to, size, CALLER);
  CheckRange(from, size, CALLER);
  return __real___asan_memcpy(to, from, size);
}

void* __wrap___asan_memmove(void* to, const void* from, size_t size) {
  CheckRange(to, size, CALLER);
  CheckRange(from, size, CALLER);
  return __real___asan_memmove(to, from, size);
}

void* __wrap___asan_memset(void* to, int byte, size_t size) {
  CheckRange(to, size, CALLER);
  return __real___asan_memset(to, byte, size);
}

}  // extern "C"
