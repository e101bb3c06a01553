// memcheck's client requests say what is secret, and what no longer is.
// RUN: ct -f test --build 'gcc -O1' --budget 3000x
#include <stdint.h>
#include <valgrind/memcheck.h>

volatile uint8_t table[256];

int test(unsigned rounds) {
  uint8_t key[4] = {1, 2, 3, 4};
  VALGRIND_MAKE_MEM_UNDEFINED(key, sizeof key);
  uint8_t verdict = key[0] ^ key[1];
  VALGRIND_MAKE_MEM_DEFINED(&verdict, 1);
  if (verdict & 1) table[0]++;
  int sum = table[rounds & 255];
  return sum + table[key[2]];  // EXPECT: ct/address
}
