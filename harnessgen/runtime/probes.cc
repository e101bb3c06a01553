// The probes. Each computes what the source asked for, and notes the operands in the trace.
#include <strings.h>

#include <bit>
#include <cctype>
#include <cstring>

#include "harnessgen/runtime/arguments.h"
#include "harnessgen/runtime/guard.h"
#include "harnessgen/runtime/harnessgen_abi.h"

namespace harnessgen::runtime {
namespace {

// Another thread of the code under test would race on the trace, so only the one that runs the input records.
[[gnu::always_inline]] inline int Note(unsigned site, uint32_t outcome, uint64_t left, uint64_t right) {
  if (!recording) return static_cast<int>(outcome);
  execution.trace->Add(execution.sites[site].first_goal + outcome, {site, outcome, left, right});
  if (--execution.steps_left <= 0) [[unlikely]]
    OutOfSteps();
  return static_cast<int>(outcome);
}

uint64_t Bits(long value) { return value; }
uint64_t Bits(unsigned long value) { return value; }
uint64_t Bits(double value) { return std::bit_cast<uint64_t>(value); }
uint64_t Bits(long double value) { return Bits(static_cast<double>(value)); }
uint64_t Bits(const volatile void* value) { return value != nullptr; }  // An address would differ between runs.

// Notes a comparison that the C library has already made, so no more is read here than it could have read.
int NoteBytes(unsigned site, int result, const void* first, const void* second, size_t limit, bool strings,
              bool any_case) {
  if (!recording) return result;
  Trace& trace = *execution.trace;
  const uint8_t* texts[2] = {static_cast<const uint8_t*>(first), static_cast<const uint8_t*>(second)};
  Comparison comparison;
  for (const int side : {0, 1}) {
    size_t most = std::min<size_t>(limit, Comparison::kMaxLength), length = 0;
    most = std::min(most, 4096 - reinterpret_cast<uintptr_t>(texts[side]) % 4096);  // The next page may not exist.
    for (; length < most && (!strings || texts[side][length] != 0); ++length)
      comparison.text[side][length] = texts[side][length];
    comparison.length[side] = length;
  }
  const auto at = [&](int side, size_t i) {
    const int byte = i < comparison.length[side] ? comparison.text[side][i] : 0;
    return any_case ? std::tolower(byte) : byte;
  };
  const size_t longer = std::max(comparison.length[0], comparison.length[1]);
  size_t same = 0;
  while (same < longer && at(0, same) == at(1, same)) ++same;
  const int gap = same < longer ? at(0, same) - at(1, same) : 1;
  const int64_t distance =
      result == 0 ? 0 : gap + (gap < 0 ? -256 : 256) * static_cast<int64_t>(Comparison::kMaxLength - same);
  // The slots are reused once they run out, since the last comparisons tend to be the ones that matter.
  const uint32_t slot = trace.compared < Trace::kMaxComparisons
                            ? trace.compared++
                            : Trace::kMaxComparisons / 2 + site % (Trace::kMaxComparisons / 2);
  trace.comparisons[slot] = comparison;
  Note(site, result == 0, distance, slot);
  return result;
}

}  // namespace
}  // namespace harnessgen::runtime

using namespace harnessgen;
using namespace harnessgen::runtime;

#define DEFINE_PROBE(name, type, op) \
  int name(unsigned site, type left, type right) { return Note(site, left op right, Bits(left), Bits(right)); }
#define DEFINE_PROBES(suffix, type)      \
  DEFINE_PROBE(hg_eq_##suffix, type, ==) \
  DEFINE_PROBE(hg_ne_##suffix, type, !=) \
  DEFINE_PROBE(hg_lt_##suffix, type, <)  \
  DEFINE_PROBE(hg_le_##suffix, type, <=) \
  DEFINE_PROBE(hg_gt_##suffix, type, >)  \
  DEFINE_PROBE(hg_ge_##suffix, type, >=)

extern "C" {

DEFINE_PROBES(s, long)
DEFINE_PROBES(u, unsigned long)
DEFINE_PROBES(d, double)
DEFINE_PROBES(l, long double)
DEFINE_PROBES(p, const volatile void*)

int hg_flag(unsigned site, int truth) { return Note(site, truth != 0, 0, 0); }

int hg_step(unsigned site) { return Note(site, 1, 0, 0); }

long hg_switch(unsigned site, long value) {
  if (!recording) return value;
  const std::vector<Case>& cases = execution.sites[site].cases;
  const Ordinal selector =
      execution.sites[site].operands == Operands::kSigned ? Ordinal{value} : Ordinal{static_cast<uint64_t>(value)};
  const auto found = std::ranges::lower_bound(cases, selector, {}, &Case::high);
  Note(site, found != cases.end() && found->low <= selector ? found - cases.begin() : cases.size(), value, 0);
  return value;
}

long hg_divisor(unsigned site, long divisor) {
  Note(site, divisor == 0, divisor, 0);
  return divisor;
}

long hg_index(unsigned site, unsigned long length, long index) {
  Note(site, index >= static_cast<long>(length), index, length);
  Note(site + 1, index < 0, index, 0);
  return index;
}

long hg_element(unsigned site, const volatile void* base, unsigned long size, long index) {
  const Arguments::Object* object = recording ? Arguments::Get().Find(base) : nullptr;
  if (object && object->pointer->certain) {
    const long room =
        (object->begin + object->size - static_cast<const volatile uint8_t*>(base)) / static_cast<long>(size);
    Note(site, index >= room, index, room);
  }
  return index;
}

int hg_memcmp(unsigned site, const void* a, const void* b, unsigned long size) {
  return NoteBytes(site, memcmp(a, b, size), a, b, size, false, false);
}
int hg_strcmp(unsigned site, const char* a, const char* b) {
  return NoteBytes(site, strcmp(a, b), a, b, SIZE_MAX, true, false);
}
int hg_strncmp(unsigned site, const char* a, const char* b, unsigned long size) {
  return NoteBytes(site, strncmp(a, b, size), a, b, size, true, false);
}
int hg_strcasecmp(unsigned site, const char* a, const char* b) {
  return NoteBytes(site, strcasecmp(a, b), a, b, SIZE_MAX, true, true);
}
int hg_strncasecmp(unsigned site, const char* a, const char* b, unsigned long size) {
  return NoteBytes(site, strncasecmp(a, b, size), a, b, size, true, true);
}

int hg_require(int holds) {
  if (!holds && recording) Escape(Ending::kRejected, 0);
  return 1;
}

void hg_threw() {
  if (recording) execution.trace->threw = true;
}

int hg_held(unsigned site) { return !recording || execution.trace->hits[execution.sites[site].first_goal + 1] > 0; }

const void* hg_stub_result(unsigned stub) { return Arguments::Get().NextResult(stub); }

}  // extern "C"
