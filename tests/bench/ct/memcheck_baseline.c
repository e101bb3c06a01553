// ctgrind's design: under memcheck, with the secret marked undefined. Usage: memcheck_baseline CALLS
#include <stdlib.h>
#include <valgrind/memcheck.h>

#include "subjects.h"

static _Alignas(16) uint8_t secret[SECRET_BYTES], known[KNOWN_BYTES];

int main(int argc, char** argv) {
  for (long calls = atol(argv[1]); calls > 0; calls--) {
    VALGRIND_MAKE_MEM_DEFINED(known, sizeof known);
    VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
    SUBJECT(secret, known);
  }
  return 0;
}
