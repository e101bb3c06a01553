// RUN: ct --build 'gcc -O2' --budget 2000x
// ERROR: nondeterministic.c:10.*two identical calls
#include <stdint.h>
#include <x86intrin.h>

#include "ct-fuzz.h"

volatile uint8_t table[65536];

uint32_t blind(uint32_t key) { return key + table[(uint16_t)__rdtsc()]; }

CT_FUZZ_SPEC(uint32_t, blind, uint32_t key) {}
