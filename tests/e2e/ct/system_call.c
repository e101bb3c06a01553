// RUN: ct --build 'gcc -O2' --budget 500x
// ERROR: system_call.c:7.*syscall
#include "ct-fuzz.h"

long ask(long key) {
  long result = 39;
  __asm__ volatile("syscall" : "+a"(result) : "D"(key) : "rcx", "r11");
  return result;
}

CT_FUZZ_SPEC(long, ask, long key) {}
