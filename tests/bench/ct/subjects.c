// The functions that the benchmark times, with one signature so that the baselines need only one driver each.
#include "subjects.h"

#include "inner.h"

int memcmp32(const uint8_t* secret, uint8_t* known) {
  uint32_t difference = 0;
  for (int i = 0; i < 32; i++) difference |= secret[i] ^ known[i];
  return (int)((difference - 1) >> 31);
}

int early_exit(const uint8_t* secret, uint8_t* known) {
  for (int i = 0; i < 32; i++) {
    if (secret[i] != known[i]) return 0;
  }
  return 1;
}

#ifdef WITH_aes
int aes(const uint8_t* secret, uint8_t* known) {
  br_aes_ct_bitslice_encrypt(10, (const uint32_t*)secret, (uint32_t*)known);
  return 0;
}
#endif

#ifdef WITH_aes_tables
int aes_tables(const uint8_t* secret, uint8_t* known) {
  br_aes_big_encrypt(10, (const uint32_t*)secret, known);
  return 0;
}
#endif

#ifdef WITH_chacha20
int chacha20(const uint8_t* secret, uint8_t* known) {
  static const uint8_t nonce[12];
  return (int)br_chacha20_ct_run(secret, nonce, 1, known, 64);
}
#endif

#ifdef WITH_x25519
int x25519(const uint8_t* secret, uint8_t* known) {
  return (int)br_ec_c25519_m31.mul(known, 32, secret, 32, BR_EC_curve25519);
}
#endif
