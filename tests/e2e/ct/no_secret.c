// RUN: ct --build 'gcc -O2' --budget 200x
// ERROR: no input is secret
#include "ct-fuzz.h"

unsigned twice(unsigned block) { return 2 * block; }

CT_FUZZ_SPEC(unsigned, twice, unsigned block) { __ct_fuzz_public_in(block); }
