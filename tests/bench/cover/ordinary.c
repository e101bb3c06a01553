// The harness that a person would write for FUNCTION of SOURCE. CALL says how the input becomes its arguments.
#include SOURCE

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NUMBERS(...)               \
  if (size < 28) return 0;         \
  memcpy(&x, data, sizeof x);      \
  memcpy(&y, data + 8, sizeof y);  \
  memcpy(&z, data + 16, sizeof z); \
  memcpy(&n, data + 24, sizeof n); \
  function(__VA_ARGS__)
#define BYTES(...) function(__VA_ARGS__)
#define STRING(...)                 \
  char* text = strndup(data, size); \
  function(__VA_ARGS__);            \
  free(text)

// Through this, the call is neither inlined nor dropped.
static __typeof__(FUNCTION)* volatile function = FUNCTION;

int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  double x, y, z;
  int n;
  CALL;
  return 0;
}
