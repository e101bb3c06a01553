// The library functions whose timing is known from their arguments.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace harnessgen::ct {

// What the function's time depends on, besides its pointers and its length.
enum class Scan : uint8_t {
  kNone,
  kMismatch,      // Where two buffers first differ.
  kTextMismatch,  // Likewise, or where the strings end.
  kCaseMismatch,  // Likewise, ignoring case.
  kEnds,          // Where each string ends.
  kAppended,      // Likewise, where the length limits only the second.
  kSourceEnd,     // Where the second one ends.
  kByte,          // Where the second argument first occurs.
  kLastByte,      // Where it last occurs.
  kTextByte,      // Where it first occurs, or the string ends.
  kCopiedByte,    // Where the third argument first occurs in the second.
  kString,        // All of the first string.
  kText,          // All of both strings.
  kFormat,        // The second pointer is a format for printf: all that it prints.
  kBuffers,       // All of two buffers, each followed by its length.
  kWideOperands,  // Two 128-bit numbers.
  kSize,          // The second argument, which is the size of an element.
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
  X(__memcmpeq, 0, 1, 2, kMismatch)        \
  X(memccpy, 0, 1, 3, kCopiedByte)         \
  X(strcmp, 0, 1, -1, kTextMismatch)       \
  X(strncmp, 0, 1, 2, kTextMismatch)       \
  X(strcasecmp, 0, 1, -1, kCaseMismatch)   \
  X(strncasecmp, 0, 1, 2, kCaseMismatch)   \
  X(strlen, 0, -1, -1, kEnds)              \
  X(strnlen, 0, -1, 1, kEnds)              \
  X(strcat, 0, 1, -1, kEnds)               \
  X(__strcat_chk, 0, 1, -1, kEnds)         \
  X(strncat, 0, 1, 2, kAppended)           \
  X(__strncat_chk, 0, 1, 2, kAppended)     \
  X(strcpy, 0, 1, -1, kSourceEnd)          \
  X(stpcpy, 0, 1, -1, kSourceEnd)          \
  X(__strcpy_chk, 0, 1, -1, kSourceEnd)    \
  X(__stpcpy_chk, 0, 1, -1, kSourceEnd)    \
  X(strncpy, 0, 1, 2, kSourceEnd)          \
  X(stpncpy, 0, 1, 2, kSourceEnd)          \
  X(__strncpy_chk, 0, 1, 2, kSourceEnd)    \
  X(__stpncpy_chk, 0, 1, 2, kSourceEnd)    \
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
  X(strcoll, 0, 1, -1, kText)              \
  X(strverscmp, 0, 1, -1, kText)           \
  X(strtol, 0, -1, -1, kString)            \
  X(strtoul, 0, -1, -1, kString)           \
  X(strtoll, 0, -1, -1, kString)           \
  X(strtoull, 0, -1, -1, kString)          \
  X(atoi, 0, -1, -1, kString)              \
  X(memmem, 0, 2, 1, kBuffers)             \
  X(tolower, 0, -1, -1, kNone)             \
  X(toupper, 0, -1, -1, kNone)             \
  X(__udivti3, -1, -1, -1, kWideOperands)  \
  X(__umodti3, -1, -1, -1, kWideOperands)  \
  X(__divti3, -1, -1, -1, kWideOperands)   \
  X(__modti3, -1, -1, -1, kWideOperands)   \
  X(__udivmodti4, -1, -1, -1, kWideOperands)

#define HARNESSGEN_CT_PRINTING(X)     \
  X(puts, 0, -1, -1, kString)         \
  X(fputs, 0, -1, -1, kString)        \
  X(putchar, -1, -1, 0, kNone)        \
  X(putc, 1, -1, 0, kNone)            \
  X(fputc, 1, -1, 0, kNone)           \
  X(fwrite, 0, 3, 2, kSize)           \
  X(fflush, 0, -1, -1, kNone)         \
  X(printf, -1, 0, -1, kFormat)       \
  X(fprintf, 0, 1, -1, kFormat)       \
  X(sprintf, 0, 1, -1, kFormat)       \
  X(snprintf, 0, 2, 1, kFormat)       \
  X(__printf_chk, -1, 1, -1, kFormat) \
  X(__fprintf_chk, 0, 2, -1, kFormat) \
  X(__sprintf_chk, 0, 3, -1, kFormat) \
  X(__snprintf_chk, 0, 4, 1, kFormat)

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

#define HARNESSGEN_CT_FORWARDED(X) \
  HARNESSGEN_CT_SCANNING(X) HARNESSGEN_CT_PRINTING(X) HARNESSGEN_CT_INERT(X) HARNESSGEN_CT_LOCKING(X)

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

}  // namespace harnessgen::ct
