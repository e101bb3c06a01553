// What probed code calls in place of the modelled functions: each records what the call reveals, then does the work.
#include <cerrno>
#include <cstring>
#include <new>

#include "harnessgen/runtime/ct/heap.h"
#include "harnessgen/runtime/ct/recorder.h"
#include "harnessgen/runtime/ct/reveal.h"

namespace harnessgen::ct {
namespace {

template <int kModel>
[[gnu::always_inline]] inline Revealed Record(const CallArguments& arguments) {
  static constexpr LibraryModel kWhat = kLibraryModels[kModel];
  static constexpr Block kBlock{
      .number = kModel, .words = 1 + Revealed::kWords, .addresses = Revealed::kPointers, .transfer = Transfer::kModel};
  const auto byte_at = [](uint64_t address) { return *reinterpret_cast<const uint8_t*>(address); };
  const Revealed revealed = Reveal(kWhat, arguments, byte_at);
  Word*& cursor = harnessgen_ct_probes.cursor;
  *cursor = reinterpret_cast<uintptr_t>(&kBlock);
  std::memcpy(cursor + 1, &revealed, sizeof revealed);
  if (kWhat.compares()) {
    ComparedBytes& compared = ComparedAt(cursor);
    const uint32_t start = revealed.extent / ComparedBytes::kMax * ComparedBytes::kMax;
    for (const int side : {0, 1}) {
      const auto* bytes = reinterpret_cast<const char*>(arguments[side]) + start;
      const size_t most = std::min(revealed.length - start, ComparedBytes::kMax);
      compared.sizes[side] = kWhat.scan == Scan::kTextMismatch ? strnlen(bytes, most) : most;
      std::memcpy(compared.bytes[side], bytes, compared.sizes[side]);
    }
  }
  cursor += kBlock.words;
  return revealed;
}

void* AsPointer(uint64_t argument) { return reinterpret_cast<void*>(argument); }

void* Duplicate(const char* text, size_t length) {
  auto* copy = static_cast<char*>(Allocate(length + 1));
  if (copy) *static_cast<char*>(mempcpy(copy, text, length)) = 0;
  return copy;
}

void* UseHeap(std::string_view name, const CallArguments& arguments) {
  const auto [first, second, third, fourth, fifth, sixth] = arguments;
  const auto* text = reinterpret_cast<const char*>(first);
  if (name == "malloc") return Allocate(first);
  if (name == "realloc") return Reallocate(AsPointer(first), second);
  if (name == "aligned_alloc" || name == "memalign") return Allocate(second, first);
  if (name == "strdup") return Duplicate(text, std::strlen(text));
  if (name == "strndup") return Duplicate(text, strnlen(text, second));
  if (name == "calloc") {
    size_t size = 0;
    void* block = __builtin_mul_overflow(first, second, &size) ? nullptr : Allocate(size);
    return block ? std::memset(block, 0, size) : nullptr;
  }
  if (name == "posix_memalign") {
    void* block = *reinterpret_cast<void**>(first) = Allocate(third, second);
    return AsPointer(block ? 0 : ENOMEM);
  }
  if (name.starts_with("_Zn")) {
    void* block = Allocate(first);
    return block ? block : throw std::bad_alloc();
  }
  Release(AsPointer(first));
  return nullptr;
}

}  // namespace

// Every modelled function takes at most six integers or pointers and returns at most two, so one signature does.
// A call of printf's that takes more cannot be passed on. It makes the run inconclusive.
#define HARNESSGEN_CT_PARAMETERS uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f

#define HARNESSGEN_CT_FORWARD(name, ...)                                                 \
  extern "C" __uint128_t harnessgen_ct_real_##name(HARNESSGEN_CT_PARAMETERS) asm(#name); \
  extern "C" __uint128_t harnessgen_ct_model_##name(HARNESSGEN_CT_PARAMETERS) {          \
    constexpr int kModel = FindLibraryModel(#name);                                      \
    if (Record<kModel>({a, b, c, d, e, f}).length == Revealed::kUnseen &&                \
        kLibraryModels[kModel].scan == Scan::kFormat)                                    \
      return 0;                                                                          \
    return harnessgen_ct_real_##name(a, b, c, d, e, f);                                  \
  }
HARNESSGEN_CT_FORWARDED(HARNESSGEN_CT_FORWARD)

// NOLINTBEGIN(bugprone-macro-parentheses): it is a definition
#define HARNESSGEN_CT_ALLOCATE(name, ...)                                                  \
  extern "C" [[gnu::flatten]] void* harnessgen_ct_model_##name(HARNESSGEN_CT_PARAMETERS) { \
    Record<FindLibraryModel(#name)>({a, b, c, d, e, f});                                   \
    return UseHeap(#name, {a, b, c, d, e, f});                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)
HARNESSGEN_CT_ALLOCATING(HARNESSGEN_CT_ALLOCATE)

}  // namespace harnessgen::ct
