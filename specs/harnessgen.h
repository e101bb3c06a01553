/* harnessgen's annotations. docs/annotations.md describes them. Outside harnessgen they compile to nothing.
   You may copy this file into your project under any licence. */
#ifndef HARNESSGEN_H
#define HARNESSGEN_H

#ifdef __HARNESSGEN__

#ifdef __cplusplus
#define HG_EXTERN_ extern "C"
#else
#define HG_EXTERN_ extern
#endif

/* These are never called: harnessgen reads the calls from the source. */
HG_EXTERN_ void hg_note(const char* what, ...);
#define HG_NOTE_(...)            \
  do {                           \
    if (0) hg_note(__VA_ARGS__); \
  } while (0)

/* These are in the runtime. */
HG_EXTERN_ int hg_sets_up(void);
HG_EXTERN_ int hg_tears_down(void);
HG_EXTERN_ int hg_require(int holds);
HG_EXTERN_ void hg_bind(const char* name, const void* value);

/* `harnessgen ct` gives these a meaning. */
#ifndef HG_SPEC_ATTRIBUTES_
#define HG_SPEC_ATTRIBUTES_
#define HG_AGREE_ON_(value)
#endif

/* Begins the spec of a function. The parameters are the function's, and may be followed by further inputs. */
#define HG_SPEC(result, function, ...)             \
  typedef __typeof__(result) hg_result_##function; \
  HG_EXTERN_ HG_SPEC_ATTRIBUTES_ void hg_spec_##function(__VA_ARGS__)

/* Only inputs that meet the condition are valid. */
#define HG_ASSUME(condition)                     \
  do {                                           \
    if (hg_sets_up()) hg_require(!!(condition)); \
  } while (0)

/* A zero-terminated string of at most `longest` characters. */
#define HG_STRING(pointer, longest) HG_NOTE_("string", pointer, longest)
/* `length` elements: a constant, or a parameter or field that is then at most `longest`. */
#define HG_ARRAY(pointer, length, longest) HG_NOTE_("array", pointer, length, longest)
/* The function only writes what this points to. */
#define HG_OUTPUT(pointer) HG_NOTE_("output", pointer)
/* The pointer may be NULL. */
#define HG_NULLABLE(pointer) HG_NOTE_("nullable", pointer)
/* For `harnessgen ct`: the value, or what it points to, is no secret. */
#define HG_PUBLIC(value)       \
  do {                         \
    HG_NOTE_("public", value); \
    HG_AGREE_ON_(value);       \
  } while (0)

/* For `harnessgen ct`, in a spec: the jumps at "FILE:LINE", or in "FUNCTION", may depend on secrets. */
#define HG_DECLASSIFY_BRANCH(where) HG_NOTE_("declassify", where)

/* Statements to run before and after each call. Tear-down goes from the last statement to the first. */
#define HG_SETUP(...)                \
  do {                               \
    HG_NOTE_("setup", #__VA_ARGS__); \
    if (hg_sets_up()) {              \
      __VA_ARGS__;                   \
    }                                \
  } while (0)
#define HG_TEARDOWN(...)                \
  do {                                  \
    HG_NOTE_("teardown", #__VA_ARGS__); \
    if (hg_tears_down()) {              \
      __VA_ARGS__;                      \
    }                                   \
  } while (0)

/* The parameter is made by the expression `make`, and disposed of by `dispose`. If it comes out zero or NULL, the
   input is rejected. */
#define HG_HANDLE(parameter, make, dispose)         \
  do {                                              \
    HG_NOTE_("handle", parameter, #make, #dispose); \
    if (hg_sets_up()) {                             \
      parameter = make;                             \
      hg_require(!!(parameter));                    \
      hg_bind(#parameter, &parameter);              \
    }                                               \
    if (hg_tears_down()) {                          \
      dispose;                                      \
    }                                               \
  } while (0)

/* Begins a function whose HG_EXAMPLE lines give argument lists for the search to start from. */
#define HG_SEEDS(function) static void hg_seeds_##function(void)
#define HG_EXAMPLE(...) HG_NOTE_("example", __VA_ARGS__)

#else

#define HG_SPEC(result, function, ...) static __inline__ void hg_spec_##function(__VA_ARGS__)
#define HG_SEEDS(function) static __inline__ void hg_seeds_##function(void)
#define HG_NOTE_(...) ((void)0)
#define HG_ASSUME(condition) ((void)sizeof(!(condition)))
#define HG_STRING(pointer, longest) ((void)(pointer))
#define HG_ARRAY(pointer, length, longest) ((void)(pointer), (void)(length))
#define HG_OUTPUT(pointer) ((void)(pointer))
#define HG_NULLABLE(pointer) ((void)(pointer))
#define HG_PUBLIC(value) ((void)(value))
#define HG_DECLASSIFY_BRANCH(where) ((void)0)
#define HG_SETUP(...) ((void)0)
#define HG_TEARDOWN(...) ((void)0)
#define HG_HANDLE(parameter, make, dispose) ((void)(parameter))
#define HG_EXAMPLE(...) ((void)0)

#endif

/* For `harnessgen ct`, in the code: from here on these bytes are no secret. This is memcheck's client request to make
   memory defined, which does nothing when it runs natively. */
#if defined(__HARNESSGEN__) || defined(__HARNESSGEN_CC__)
#define HG_DECLASSIFY_BYTES(pointer, size)                                                               \
  do {                                                                                                   \
    volatile unsigned long hg_request[6] = {0x4d430002};                                                 \
    unsigned long hg_answer = 0;                                                                         \
    hg_request[1] = (unsigned long)(pointer);                                                            \
    hg_request[2] = (unsigned long)(size);                                                               \
    __asm__ volatile("rol $3, %%rdi; rol $13, %%rdi; rol $61, %%rdi; rol $51, %%rdi; xchgq %%rbx, %%rbx" \
                     : "+d"(hg_answer)                                                                   \
                     : "a"(hg_request)                                                                   \
                     : "cc", "memory");                                                                  \
  } while (0)
#else
#define HG_DECLASSIFY_BYTES(pointer, size) ((void)(pointer), (void)(size))
#endif
#define HG_DECLASSIFY(variable) HG_DECLASSIFY_BYTES(&(variable), sizeof(variable))

#endif
