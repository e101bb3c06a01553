/* What generated code calls in harnessgen's runtime. It is plain C, and includes nothing. */
#ifndef HARNESSGEN_ABI_H
#define HARNESSGEN_ABI_H

#ifdef __cplusplus
#define HG_EXPORT extern "C"
template <typename T>
T& hg_lvalue(T&& temporary) {
  return static_cast<T&>(temporary); /* NOLINT(readability-redundant-casting): C++23 needs it */
}
#else
#define HG_EXPORT extern
#endif

/* An exception that leaves the target is an outcome, and no crash. */
#ifdef __cpp_exceptions
#define HG_TRY try
#define HG_CATCH \
  catch (...) {  \
    hg_threw();  \
  }
#define HG_FAILS           \
  catch (...) {            \
    hg_handle->object = 0; \
  }
#else
#define HG_TRY
#define HG_CATCH
#define HG_FAILS
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct hg_target {
  const char* name;
  const char* model;
  void (*call)(void* arguments, void* results);
  void (*spec)(void* arguments); /* Null if there is none. */
  void (*const* stubs)(void);
};

/* An object that the library makes. An operation, which is listed among a target's stubs, makes or changes it. */
struct hg_handle {
  void* object;
  void (*destroy)(void* object); /* Null if it is part of another. */
};
typedef void hg_operation(void* arguments, struct hg_handle* handle);
/* The arguments of the operation that makes a handle follow this, and `steps` are those of the ones that change it. */
struct hg_recipe {
  void* steps;
  unsigned long count;
  char padding[48];
};
/* An operation's arguments begin with its number. */
#define HG_CALL_HEADER 16

/* A member of the struct of arguments, and a value for the struct of results. */
#define HG_ARGUMENT(offset, ...) (*(__typeof__(__VA_ARGS__)*)((char*)hg_arguments + (offset)))
#define HG_RESULT(offset, value) __builtin_memcpy((char*)hg_results + (offset), (const void*)&(value), sizeof(value))
/* Gives a global the value that an argument points to, if that is not null. */
#define HG_GLOBAL(offset, name) \
  if (HG_ARGUMENT(offset, void*)) __builtin_memcpy((void*)&(name), HG_ARGUMENT(offset, void*), sizeof(name))

/* Every target of a program is listed in one section. */
#define HG_LIST_TARGET(target) \
  __attribute__((used, retain, section("hg_targets"))) static const struct hg_target* const target##_listed = &target

/* Each returns the result of the comparison that it is named for, on signed, unsigned, double, long double or
   pointer operands. */
#define HG_DECLARE_PROBES(suffix, type)                                           \
  int hg_eq_##suffix(unsigned, type, type), hg_ne_##suffix(unsigned, type, type), \
      hg_lt_##suffix(unsigned, type, type), hg_le_##suffix(unsigned, type, type), \
      hg_gt_##suffix(unsigned, type, type), hg_ge_##suffix(unsigned, type, type)
HG_DECLARE_PROBES(s, long);
HG_DECLARE_PROBES(u, unsigned long);
HG_DECLARE_PROBES(d, double);
HG_DECLARE_PROBES(l, long double);
HG_DECLARE_PROBES(p, const volatile void*);

/* Each of these returns its last argument. */
int hg_flag(unsigned site, int truth);
long hg_switch(unsigned site, long value);
long hg_divisor(unsigned site, long divisor);
long hg_index(unsigned site, unsigned long length, long index); /* Sites for too high and, next, too low. */
long hg_element(unsigned site, const volatile void* base, unsigned long size, long index);
int hg_step(unsigned site);

/* Each returns what the C library's function does. */
int hg_memcmp(unsigned site, const void*, const void*, unsigned long);
int hg_strcmp(unsigned site, const char*, const char*);
int hg_strncmp(unsigned site, const char*, const char*, unsigned long);
int hg_strcasecmp(unsigned site, const char*, const char*);
int hg_strncasecmp(unsigned site, const char*, const char*, unsigned long);

/* Rejects the input unless the assumption holds. Returns 1. */
int hg_require(int holds);
/* False while a spec tears down. */
int hg_sets_up(void);
void hg_threw(void);
/* Whether the site's condition has been true in this execution. */
int hg_held(unsigned site);

/* The next result of a stub, or null if the input gives none. */
const void* hg_stub_result(unsigned stub);

#ifdef __cplusplus
}
#endif
#endif
