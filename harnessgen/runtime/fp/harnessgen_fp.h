/* What fp's generated code calls, and the table that tells its runtime of two builds. It is plain C. */
#ifndef HARNESSGEN_FP_H
#define HARNESSGEN_FP_H

#include "harnessgen_abi.h"

#ifdef __cplusplus
extern "C" {
#endif

struct hg_fp_build {
  const struct hg_target *plain, *probed;
  const char* layout; /* The model, with this build's sizes and offsets. */
  unsigned mxcsr, x87_control;
};

struct hg_fp_pair {
  struct hg_target target;
  struct hg_fp_build builds[2];
  unsigned result_site; /* Stands for all decisions that have no probe. */
  int prints;           /* What it writes to standard output or error is part of its result. */
  int draws;            /* It uses the C library's random numbers, so those start afresh for each call. */
  int uses_errno;       /* Its own code does, so that is part of its result. */
  int hides;            /* It may do things that cannot be read. */
};

/* For each site, a number that is the same for the same condition in any build. */
extern const unsigned hg_fp_conditions[];
/* And where in the source it is. */
extern const char* const hg_fp_places[];

/* Each returns its last argument, unless the oracle makes this build decide as the other did. Operands are long
   doubles, since passing an x87 value as any other type would round it. */
int hg_fp_compared(unsigned site, long double left, long double right, int outcome);
int hg_fp_classified(unsigned site, int outcome);
enum { hg_fp_trunc, hg_fp_floor, hg_fp_ceil, hg_fp_round, hg_fp_rint, hg_fp_sign };
long double hg_fp_rounded(unsigned site, int direction, long double value);
/* For fmod and remainder, which round a quotient. The operands wait in slots `slot` and `slot + 1`. */
long double hg_fp_held(unsigned slot, long double operand);
long double hg_fp_reduced(unsigned site, int direction, unsigned slot, long double rest);
/* Marks a call to code that decides on reals and has no probes. */
void hg_fp_calls(unsigned site);

/* Copies a value into the struct of results. */
void hg_fp_result(void* to, const void* variable, unsigned long size);
/* In the handler of an exception that left the target. */
void hg_fp_threw(void);
/* A callback's stub calls the first, and then one of the others for each argument. `bytes` is as for hg_fp_output. */
void hg_fp_called_back(const char* name);
void hg_fp_passed(long double number, int bytes);
void hg_fp_passed_text(const char* text);

#ifdef __cplusplus
}
#endif

#if defined __cplusplus && __cplusplus >= 201103L
#define HG_FP_INLINE __attribute__((always_inline)) static constexpr
#define HG_FP_PROBE(plain, probed) (__builtin_is_constant_evaluated() ? (plain) : (probed))
#else
#define HG_FP_INLINE __attribute__((always_inline)) static __inline__
#define HG_FP_PROBE(plain, probed) (probed)
#endif

/* The build's own compiler makes each comparison, so that its flags decide what happens to a NaN. */
#define HG_FP_COMPARISON(name, op)                                                       \
  HG_FP_INLINE int hg_fp_##name(unsigned hg_site, long double hg_l, long double hg_r) {  \
    return HG_FP_PROBE(hg_l op hg_r, hg_fp_compared(hg_site, hg_l, hg_r, hg_l op hg_r)); \
  }
HG_FP_COMPARISON(eq, ==)
HG_FP_COMPARISON(ne, !=)
HG_FP_COMPARISON(lt, <)
HG_FP_COMPARISON(le, <=)
HG_FP_COMPARISON(gt, >)
HG_FP_COMPARISON(ge, >=)

HG_FP_INLINE int hg_fp_is(unsigned hg_site, int hg_outcome) {
  return HG_FP_PROBE(hg_outcome, hg_fp_classified(hg_site, hg_outcome));
}
HG_FP_INLINE long double hg_fp_step(unsigned hg_site, int hg_direction, long double hg_value) {
  return HG_FP_PROBE(hg_value, hg_fp_rounded(hg_site, hg_direction, hg_value));
}
HG_FP_INLINE long double hg_fp_hold(unsigned hg_slot, long double hg_value) {
  return HG_FP_PROBE(hg_value, hg_fp_held(hg_slot, hg_value));
}
HG_FP_INLINE long double hg_fp_rest(unsigned hg_site, int hg_direction, unsigned hg_slot, long double hg_value) {
  return HG_FP_PROBE(hg_value, hg_fp_reduced(hg_site, hg_direction, hg_slot, hg_value));
}
HG_FP_INLINE int hg_fp_call(unsigned hg_site) { return HG_FP_PROBE(0, (hg_fp_calls(hg_site), 0)); }

#ifdef __cplusplus
template <typename HgReal>
HG_FP_INLINE HgReal hg_fp_argument(unsigned hg_site, int hg_direction, HgReal hg_value) {
  return (HgReal)hg_fp_step(hg_site, hg_direction, hg_value);
}
template <typename HgNumber>
HG_FP_INLINE HgNumber hg_fp_operand(unsigned hg_slot, HgNumber hg_value) {
  return (HgNumber)hg_fp_hold(hg_slot, hg_value);
}
template <typename HgReal>
HG_FP_INLINE HgReal hg_fp_remainder(unsigned hg_site, int hg_direction, unsigned hg_slot, HgReal hg_value) {
  return (HgReal)hg_fp_rest(hg_site, hg_direction, hg_slot, hg_value);
}
#endif

#endif
