#include "harnessgen/runtime/ct/recorder.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "harnessgen/runtime/ct/client_requests.h"
#include "harnessgen/runtime/ct/heap.h"
#include "harnessgen/runtime/ct/reveal.h"
#include "harnessgen/runtime/sanitizer.h"

// The resolvers of indirect functions run while the program is being loaded, and their probes write here. It is so
// large that it holds four times its own address, where their operands go.
static harnessgen::ct::Word early_trace[32 << 20];
harnessgen::ct::ProbeState harnessgen_ct_probes{early_trace};

namespace harnessgen::ct {
namespace {

// Fixed, because the operands lie at a multiple of each address. The gap after a trace stays unmapped.
constexpr uintptr_t kTraces[] = {0x1'0000'0000, 0x1'2000'0000}, kHeap = 0x2'0000'0000;
// AddressSanitizer's shadow covers those. From here, they and their multiples lie between it and its allocator.
constexpr uintptr_t kPastShadow = 0x1100'0000'0000;
constexpr size_t kMaxTraceBytes = kMaxTraceWords * sizeof(Word), kMaxDeclassified = size_t{64} << 20;

uintptr_t origin = 0;
int call = 0;
Word *begin = nullptr, *end = nullptr;
const uint8_t* marks = nullptr;
size_t marked = 0, marked_from = SIZE_MAX, forced_from = SIZE_MAX;
uint8_t* declassified = nullptr;
size_t declassified_size = 0, declassified_read = 0;

void* Map(uintptr_t address, size_t size) {
  void* mapped = mmap(reinterpret_cast<void*>(address), size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED_NOREPLACE : 0), -1, 0);
  if (mapped != MAP_FAILED) return mapped;
  std::perror("harnessgen: cannot reserve memory for traces");
  std::_Exit(2);
}

// Before any constructor, since those have probes too.
void Reserve() {
  if (__asan_poison_memory_region) origin = kPastShadow;
  for (const uintptr_t trace : kTraces) {
    for (const unsigned scale : {1U, kOperandScale}) {
      madvise(Map((origin + trace) * scale, kMaxTraceBytes * scale), kMaxTraceBytes * scale, MADV_HUGEPAGE);
    }
  }
  declassified = static_cast<uint8_t*>(Map(0, kMaxDeclassified));
  ReserveHeap(Map(origin + kHeap, kHeapBytes));
  BeginSetUp(0, kMaxTraceWords);
}
[[gnu::used, gnu::section(".preinit_array")]] void (*const kReserve)() = Reserve;

void Declassify(void* start, size_t size) {
  auto* bytes = static_cast<uint8_t*>(start);
  const size_t position = RecordedTrace().size(), room = sizeof size + (size + 7) / 8 * 8;
  size_t& used = call == 0 ? declassified_size : declassified_read;
  if (used + room > (call == 0 ? kMaxDeclassified : declassified_size)) return;
  auto* entry = reinterpret_cast<size_t*>(declassified + used);
  auto* kept = reinterpret_cast<uint8_t*>(entry + 1);
  if (call == 0) *entry = size;
  if (*entry != size) return;  // The calls have gone different ways.
  used += room;
  for (size_t at = 0; at < size; ++at) {
    if (call == 0) kept[at] = bytes[at];
    if (kept[at] == bytes[at]) continue;
    bytes[at] = kept[at];
    if (forced_from == SIZE_MAX) forced_from = position;
  }
}

// This file is compiled without vector registers and without calls to libc, so that a client request, which the
// compiler takes for a few harmless instructions, needs to save only the general ones.
uint64_t Serve(const uint64_t* request, uint64_t answer) {
  auto* bytes = reinterpret_cast<uint8_t*>(request[1]);
  if (request[0] == kMakeDefined || request[0] == kMakeDefinedIfAddressable) Declassify(bytes, request[2]);
  if (request[0] == kMakeUndefined && marks) {
    if (marked_from == SIZE_MAX) marked_from = RecordedTrace().size();
    for (size_t at = 0; at < request[2]; ++at) bytes[at] ^= marks[marked++ % kMarkBytes];
  }
  return request[0] == kRunningOnValgrind ? 1 : answer;
}

}  // namespace

void BeginSetUp(int which, size_t words) {
  call = which;
  marked = declassified_read = 0;
  if (call == 0) declassified_size = 0;
  marked_from = forced_from = SIZE_MAX;
  end = reinterpret_cast<Word*>(origin + kTraces[call]) + kMaxTraceWords;
  begin = harnessgen_ct_probes.cursor = end - std::min(words, kMaxTraceWords);
}

Words BeginCall(size_t words) {
  const Words set_up = RecordedTrace();
  begin = harnessgen_ct_probes.cursor = std::max(harnessgen_ct_probes.cursor, end - std::min(words, kMaxTraceWords));
  if (forced_from != SIZE_MAX) forced_from = 0;
  if (marked_from != SIZE_MAX) marked_from = 0;
  return set_up;
}

Words RecordedTrace() { return {begin, std::min(harnessgen_ct_probes.cursor, end)}; }

bool TraceIsFull() { return harnessgen_ct_probes.cursor + 1 + Revealed::kWords > end; }

void UseMarks(const uint8_t* bytes) { marks = bytes; }

size_t ForcedFrom() { return forced_from; }

size_t MarkedFrom() { return marked_from; }

}  // namespace harnessgen::ct

extern "C" uint64_t harnessgen_ct_serve(uint64_t answer) {
  return harnessgen::ct::Serve(harnessgen_ct_probes.request, answer);
}

asm(R"(
  .pushsection .text
  .globl harnessgen_ct_client_request
harnessgen_ct_client_request:
  .irp reg, rax, rcx, rsi, rdi, r8, r9, r10, r11, rbp
  push %\reg
  .endr
  mov %rsp, %rbp
  and $-16, %rsp
  mov %rdx, %rdi
  call harnessgen_ct_serve
  mov %rax, %rdx
  mov %rbp, %rsp
  .irp reg, rbp, r11, r10, r9, r8, rdi, rsi, rcx, rax
  pop %\reg
  .endr
  ret
  .popsection
)");
