/* ct puts this ahead of every source. The code is compiled as it is written, so AUSTIN's calls become macros. */
#define HARNESSGEN_AUSTIN_H
#include "harnessgen_abi.h"

#define Austin__Assume(count, ...)                                                               \
  do {                                                                                           \
    const int hg_holds[] = {__VA_ARGS__};                                                        \
    unsigned hg_at;                                                                              \
    for (hg_at = 0; hg_at < sizeof hg_holds / sizeof(int); ++hg_at) hg_require(hg_holds[hg_at]); \
  } while (0)
#define Austin__Assume__Init(...)
#define Austin__Assume__Array(...)

/* Unoptimised, each term of an assumption is a jump of its own, which the search can aim at. */
#ifdef __clang__
#define HG_SPEC_ATTRIBUTES_ __attribute__((optnone, noinline))
#else
#define HG_SPEC_ATTRIBUTES_ __attribute__((optimize("O0"), noinline))
#endif

/* A public number that is no whole input, such as `key & 3`, cannot be equal by construction. Two calls make a pair
   only if they agree on it. GCC's classes of type from 1 to 4 are the integers, and 8 is the reals. */
#ifdef __cplusplus
#define HG_AUTO_ auto
extern "C"
#else
#define HG_AUTO_ __auto_type
#endif
    void hg_agree_on(const void* value, unsigned long size);
#define HG_AGREE_ON_(value)                                                           \
  do {                                                                                \
    if (__builtin_classify_type(value) <= 4 || __builtin_classify_type(value) == 8) { \
      __extension__ HG_AUTO_ hg_value = ((void)0, value);                             \
      hg_agree_on(&hg_value, sizeof hg_value);                                        \
    }                                                                                 \
  } while (0)

/* The target is called through a pointer that the compiler cannot follow, so it is neither inlined nor specialised. */
#define HG_OPAQUE_(function)                     \
  (*__extension__({                              \
    __typeof__(&*function) hg_opaque = function; \
    __asm__("" : "+r"(hg_opaque));               \
    hg_opaque;                                   \
  }))
