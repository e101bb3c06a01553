// A set-up step is not checked itself, but what it derives from a secret is secret. The target may be static.
// RUN: ct --build 'gcc -O2' --budget 2000x
#include <stdint.h>
#include <stdlib.h>

#include "harnessgen.h"

struct cipher {
  unsigned rounds;
  uint8_t keys[8];
};
volatile uint8_t box[256];

static struct cipher* expand(const uint8_t* key, unsigned rounds) {
  struct cipher* cipher = malloc(sizeof *cipher);
  cipher->rounds = rounds;
  for (int i = 0; i < 8; i++) cipher->keys[i] = key[i % 4] + box[key[0]];
  return cipher;
}

static void encrypt(struct cipher* cipher, uint8_t* out) {
  for (unsigned i = 0; i < cipher->rounds; i++) out[i] = box[i] ^ cipher->keys[i];
  out[0] ^= box[cipher->keys[7]];  // EXPECT: ct/address
}

HG_SPEC(void, encrypt, struct cipher* cipher, uint8_t* out, const uint8_t* key, unsigned rounds) {
  HG_ARRAY(key, 4, 4);
  HG_ARRAY(out, 8, 8);
  HG_OUTPUT(out);
  HG_PUBLIC(rounds);
  HG_ASSUME(rounds <= 8);
  HG_HANDLE(cipher, expand(key, rounds), free(cipher));
}
