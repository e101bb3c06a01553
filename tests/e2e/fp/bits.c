// Code that works on the bits of a real would mean something else in another precision.
// RUN: fp --pair precision -f exponent
// ERROR: bits.c:9.*works on the bits of a real
#include <stdint.h>
#include <string.h>

int exponent(double a, double b) {
  uint64_t bits;
  memcpy(&bits, &a, sizeof bits);
  return a > b ? (int)(bits >> 52) : 0;
}
