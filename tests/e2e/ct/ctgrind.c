// memcheck's client requests say what is secret, and what no longer is. Printing is a leak only if it shows a secret.
// RUN: ct --build 'gcc -O1 -D_FORTIFY_SOURCE=2' --budget 1000x
// RUN: ct -f test --build 'gcc -O1' --budget 1000x
// THEN: ! grep -q problem harnessgen-out/report.json
#include <stdint.h>
#include <stdio.h>
#include <valgrind/memcheck.h>

volatile uint8_t table[256];

int test(unsigned rounds) {
  uint8_t key[4] = {1, 2, 3, 4};
  VALGRIND_MAKE_MEM_UNDEFINED(key, sizeof key);
  uint8_t verdict = key[0] ^ key[1];
  VALGRIND_MAKE_MEM_DEFINED(&verdict, 1);
  if (verdict & 1) table[0]++;
  printf("%s: %d\n", "verdict", verdict);
  printf("key: %02x\n", key[3]);  // EXPECT: ct/branch
  int sum = table[rounds & 255];
  return sum + table[key[2]];  // EXPECT: ct/address
}

int main(void) {
  test(3);
  puts("done");
  return 0;
}
