// A key that another part of the program fills in is secret. Settings, and tables that the program computes, are not.
// RUN: ct --build 'gcc -O2' --budget 500x
// OUTPUT: globals that were not varied: box, features, lazy, order, rounds;
#include <stdint.h>
#include <string.h>

#include "ct-fuzz.h"

volatile uint8_t box[256];
static uint8_t master[16], session[16], order[16], lazy[16];
uint8_t nonce[12], features[4];
int rounds;

void set_master(const uint8_t* key) { memcpy(master, key, sizeof master); }

static int substitute(const uint8_t* key) { return box[key[3]]; }  // EXPECT: ct/address
int encrypt(int block) { return block ^ substitute(master); }
CT_FUZZ_SPEC(int, encrypt, int block) {}

__attribute__((constructor)) static void compute_order(void) {
  for (int i = 0; i < 16; i++) order[i] = i * 7 % 16;
}

int configured(int block) {
  if (lazy[1] == 0) lazy[1] = 5;
  for (int i = 0; i < rounds; i++) block += box[i];
  return block + box[features[0]] + box[order[2]] + box[lazy[2]] + box[nonce[0]] + box[session[9]];
}

CT_FUZZ_SPEC(int, configured, int block) {
  HG_PUBLIC(nonce);
  HG_SETUP(memset(session, 1, 4));
}
