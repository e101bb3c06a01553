// RUN: ct --build 'gcc -O2' --budget 2000x
// ERROR: never_holds.c:9: this assumption held for none
#include "ct-fuzz.h"

unsigned add(unsigned key, unsigned block) { return key + block; }

CT_FUZZ_SPEC(unsigned, add, unsigned key, unsigned block) {
  CT_FUZZ_ASSUME(key % 2 == 1);
  CT_FUZZ_ASSUME(block * block % 4 == 3);
}
