// For ct: one function that leaks and one that does not.
#include <harnessgen.h>

int equal(const unsigned char* a, const unsigned char* b) {
  for (int i = 0; i < 16; i++)
    if (a[i] != b[i]) return 0;
  return 1;
}

unsigned pick(unsigned mask, unsigned a, unsigned b) { return (a & mask) | (b & ~mask); }

HG_SPEC(int, equal, const unsigned char* a, const unsigned char* b) {
  HG_ARRAY(a, 16, 16);
  HG_ARRAY(b, 16, 16);
}

HG_SPEC(unsigned, pick, unsigned mask, unsigned a, unsigned b) { HG_PUBLIC(b); }
