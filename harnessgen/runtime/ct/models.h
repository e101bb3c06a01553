// Models of the library functions whose timing is known from their arguments. The harness applies them to its own
// memory, and the confirmation to that of the untouched program.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "harnessgen/runtime/ct/probes.h"

namespace harnessgen::ct {

// What the function's time depends on, besides its pointers and its length.
enum class Scan : uint8_t {
  kNone,
  kMismatch,      // Where two buffers first differ.
  kTextMismatch,  // Likewise, or where the strings end.
  kCaseMismatch,  // Likewise, ignoring case.
  kEnds,          // Where each string ends.
  kSourceEnd,     // Where the second one does.
  kByte,          // Where the second argument first occurs.
  kLastByte,      // Where it last occurs.
  kTextByte,      // Where it first occurs, or the string ends.
  kText,          // All of both strings.
  kBuffers,       // All of two buffers, each followed by its length.
  kWideOperands,  // Two 128-bit numbers.
  kSize,          // For calloc: the size of an element.
};

struct LibraryModel {
  std::string_view name;
  int8_t first, second, length;  // Which arguments are its pointers and its length, or -1.
  Scan scan;

  constexpr bool compares() const { return scan == Scan::kMismatch || scan == Scan::kTextMismatch; }
};

// X(name, first, second, length, scan)
#define HARNESSGEN_CT_SCANNING(X)          \
  X(memcpy, 0, 1, 2, kNone)                \
  X(memmove, 0, 1, 2, kNone)               \
  X(mempcpy, 0, 1, 2, kNone)               \
  X(bcopy, 0, 1, 2, kNone)                 \
  X(memset, 0, -1, 2, kNone)               \
  X(bzero, 0, -1, 1, kNone)                \
  X(explicit_bzero, 0, -1, 1, kNone)       \
  X(__memcpy_chk, 0, 1, 2, kNone)          \
  X(__memmove_chk, 0, 1, 2, kNone)         \
  X(__mempcpy_chk, 0, 1, 2, kNone)         \
  X(__memset_chk, 0, -1, 2, kNone)         \
  X(__explicit_bzero_chk, 0, -1, 1, kNone) \
  X(memcmp, 0, 1, 2, kMismatch)            \
  X(bcmp, 0, 1, 2, kMismatch)              \
  X(strcmp, 0, 1, -1, kTextMismatch)       \
  X(strncmp, 0, 1, 2, kTextMismatch)       \
  X(strcasecmp, 0, 1, -1, kCaseMismatch)   \
  X(strncasecmp, 0, 1, 2, kCaseMismatch)   \
  X(strlen, 0, -1, -1, kEnds)              \
  X(strnlen, 0, -1, 1, kEnds)              \
  X(strcat, 0, 1, -1, kEnds)               \
  X(__strcat_chk, 0, 1, -1, kEnds)         \
  X(strncat, 0, 1, -1, kEnds)              \
  X(strcpy, 0, 1, -1, kSourceEnd)          \
  X(stpcpy, 0, 1, -1, kSourceEnd)          \
  X(__strcpy_chk, 0, 1, -1, kSourceEnd)    \
  X(__stpcpy_chk, 0, 1, -1, kSourceEnd)    \
  X(strncpy, 0, 1, 2, kSourceEnd)          \
  X(stpncpy, 0, 1, 2, kSourceEnd)          \
  X(__strncpy_chk, 0, 1, 2, kSourceEnd)    \
  X(memchr, 0, -1, 2, kByte)               \
  X(rawmemchr, 0, -1, -1, kByte)           \
  X(memrchr, 0, -1, 2, kLastByte)          \
  X(strchr, 0, -1, -1, kTextByte)          \
  X(strchrnul, 0, -1, -1, kTextByte)       \
  X(strrchr, 0, -1, -1, kText)             \
  X(strstr, 0, 1, -1, kText)               \
  X(strcasestr, 0, 1, -1, kText)           \
  X(strspn, 0, 1, -1, kText)               \
  X(strcspn, 0, 1, -1, kText)              \
  X(strpbrk, 0, 1, -1, kText)              \
  X(memmem, 0, 2, 1, kBuffers)             \
  X(tolower, 0, -1, -1, kNone)             \
  X(toupper, 0, -1, -1, kNone)             \
  X(__udivti3, -1, -1, -1, kWideOperands)  \
  X(__umodti3, -1, -1, -1, kWideOperands)  \
  X(__divti3, -1, -1, -1, kWideOperands)   \
  X(__modti3, -1, -1, -1, kWideOperands)   \
  X(__udivmodti4, -1, -1, -1, kWideOperands)

// These take the same time whatever their arguments are.
#define HARNESSGEN_CT_INERT(X)              \
  X(__errno_location, -1, -1, -1, kNone)    \
  X(__ctype_b_loc, -1, -1, -1, kNone)       \
  X(__ctype_tolower_loc, -1, -1, -1, kNone) \
  X(__ctype_toupper_loc, -1, -1, -1, kNone) \
  X(htonl, -1, -1, -1, kNone)               \
  X(htons, -1, -1, -1, kNone)               \
  X(ntohl, -1, -1, -1, kNone)               \
  X(ntohs, -1, -1, -1, kNone)               \
  X(abs, -1, -1, -1, kNone)                 \
  X(labs, -1, -1, -1, kNone)                \
  X(llabs, -1, -1, -1, kNone)               \
  X(__popcountdi2, -1, -1, -1, kNone)

// Their time depends on which lock it is.
#define HARNESSGEN_CT_LOCKING(X)           \
  X(__cxa_guard_acquire, 0, -1, -1, kNone) \
  X(__cxa_guard_release, 0, -1, -1, kNone) \
  X(pthread_mutex_lock, 0, -1, -1, kNone)  \
  X(pthread_mutex_unlock, 0, -1, -1, kNone)

#define HARNESSGEN_CT_FORWARDED(X) HARNESSGEN_CT_SCANNING(X) HARNESSGEN_CT_INERT(X) HARNESSGEN_CT_LOCKING(X)

// These use the harness's own heap, which gives both calls the same addresses. The last are C++'s new and delete.
#define HARNESSGEN_CT_ALLOCATING(X)   \
  X(malloc, -1, -1, 0, kNone)         \
  X(calloc, -1, -1, 0, kSize)         \
  X(realloc, 0, -1, 1, kNone)         \
  X(aligned_alloc, -1, -1, 1, kNone)  \
  X(memalign, -1, -1, 1, kNone)       \
  X(posix_memalign, -1, -1, 2, kNone) \
  X(free, 0, -1, -1, kNone)           \
  X(strdup, 0, -1, -1, kEnds)         \
  X(strndup, 0, -1, 1, kEnds)         \
  X(_Znwm, -1, -1, 0, kNone)          \
  X(_Znam, -1, -1, 0, kNone)          \
  X(_ZdlPv, 0, -1, -1, kNone)         \
  X(_ZdaPv, 0, -1, -1, kNone)         \
  X(_ZdlPvm, 0, -1, -1, kNone)        \
  X(_ZdaPvm, 0, -1, -1, kNone)

#define HARNESSGEN_CT_ROW(name, first, second, length, scan) LibraryModel{#name, first, second, length, Scan::scan},
inline constexpr std::array kLibraryModels = {HARNESSGEN_CT_FORWARDED(HARNESSGEN_CT_ROW)
                                                  HARNESSGEN_CT_ALLOCATING(HARNESSGEN_CT_ROW)};
#undef HARNESSGEN_CT_ROW

// -1 if there is none.
constexpr int FindLibraryModel(std::string_view name) {
  for (size_t index = 0; index < kLibraryModels.size(); ++index) {
    if (kLibraryModels[index].name == name) return int(index);
  }
  return -1;
}

using CallArguments = std::array<uint64_t, 6>;

// What one call reveals. In the trace it follows a header, word for word.
struct Revealed {
  static constexpr uint32_t kWords = 4, kPointers = 2;
  uint32_t first, second, length, extent;
};

// What a comparing function read in the stretch that holds the first difference. It stands where the call's operands
// would.
struct ComparedBytes {
  static constexpr uint32_t kMax = 32;
  uint8_t sizes[2];
  uint8_t bytes[2][kMax];
};
static_assert(sizeof(ComparedBytes) <= (1 + Revealed::kWords) * sizeof(OperandPair));

inline ComparedBytes& ComparedAt(const Word* header) { return *reinterpret_cast<ComparedBytes*>(OperandsAt(header)); }

// `byte_at` reads the calling program's memory.
template <typename Read>
inline Revealed Reveal(const LibraryModel& model, const CallArguments& arguments, const Read& byte_at) {
  const auto argument = [&](int index, uint64_t otherwise) { return index < 0 ? otherwise : arguments[index]; };
  const uint64_t first = argument(model.first, 0), second = argument(model.second, 0);
  const uint64_t limit = argument(model.length, UINT64_MAX);
  const auto until = [&](const auto& stops) {
    uint64_t at = 0;
    while (at < limit && !stops(at)) ++at;
    return at;
  };
  const auto end_of = [&](uint64_t text) { return text ? until([&](uint64_t at) { return !byte_at(text + at); }) : 0; };
  const auto lower = [&](uint64_t at) { return byte_at(at) + (unsigned(byte_at(at) - 'A') < 26 ? 'a' - 'A' : 0); };
  uint64_t extent = 0;
  const auto mix = [&](uint64_t value) {
    extent = (extent ^ value) * 0x9e3779b97f4a7c15;
    extent ^= extent >> 32;
  };
  const auto mix_bytes = [&](uint64_t start, uint64_t count) {
    for (uint64_t at = 0; at < count; ++at) mix(byte_at(start + at) + 1);
  };
  const auto wanted = uint8_t(arguments[1]);
  switch (model.scan) {
    case Scan::kNone:
      break;
    case Scan::kMismatch:
      extent = until([&](uint64_t at) { return byte_at(first + at) != byte_at(second + at); });
      break;
    case Scan::kTextMismatch:
      extent = until([&](uint64_t at) { return !byte_at(first + at) || byte_at(first + at) != byte_at(second + at); });
      break;
    case Scan::kCaseMismatch:
      extent = until([&](uint64_t at) { return !byte_at(first + at) || lower(first + at) != lower(second + at); });
      break;
    case Scan::kEnds:
      extent = end_of(first) + (end_of(second) << 16);
      break;
    case Scan::kSourceEnd:
      extent = end_of(second);
      break;
    case Scan::kByte:
      extent = until([&](uint64_t at) { return byte_at(first + at) == wanted; });
      break;
    case Scan::kLastByte:
      extent = until([&](uint64_t at) { return byte_at(first + limit - 1 - at) == wanted; });
      break;
    case Scan::kTextByte:
      extent = until([&](uint64_t at) { return !byte_at(first + at) || byte_at(first + at) == wanted; });
      break;
    case Scan::kText:
      mix_bytes(first, end_of(first));
      second ? mix_bytes(second, end_of(second)) : mix(wanted);
      break;
    case Scan::kBuffers:
      mix_bytes(first, limit);
      mix_bytes(second, arguments[3]);
      break;
    case Scan::kWideOperands:
      for (int index = 0; index < 4; ++index) mix(arguments[index]);
      break;
    case Scan::kSize:
      extent = arguments[1];
  }
  return {uint32_t(first), uint32_t(second), uint32_t(limit), uint32_t(extent)};
}

}  // namespace harnessgen::ct
