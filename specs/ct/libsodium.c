// Specs for libsodium 1.0.18. Run them with: scripts/ct-specs libsodium
#include <stdlib.h>

#include "crypto_auth_hmacsha256.h"
#include "crypto_onetimeauth_poly1305.h"
#include "crypto_scalarmult_curve25519.h"
#include "crypto_shorthash_siphash24.h"
#include "crypto_stream_salsa20.h"
#include "crypto_verify_32.h"
#include "ct-fuzz.h"
#include "private/ed25519_ref10.h"
#include "utils.h"

// The files that are checked name these, but no function below calls them.
void sodium_misuse(void) { abort(); }
void randombytes_buf(void* buffer, size_t size) { abort(); }

// Helpers.

CT_FUZZ_SPEC(int, crypto_verify_32, const unsigned char* x, const unsigned char* y) {
  __ct_fuzz_ptr_len(x, 32, 32);
  __ct_fuzz_ptr_len(y, 32, 32);
}

CT_FUZZ_SPEC(int, sodium_compare, const unsigned char* b1, const unsigned char* b2, size_t len) {
  __ct_fuzz_ptr_len(b1, len, 40);
  __ct_fuzz_ptr_len(b2, len, 40);
  __ct_fuzz_public_in(len);
}

CT_FUZZ_SPEC(int, sodium_is_zero, const unsigned char* n, size_t nlen) {
  __ct_fuzz_ptr_len(n, nlen, 40);
  __ct_fuzz_public_in(nlen);
}

// Lengths of 8, 12 and 24 take inline assembly.
CT_FUZZ_SPEC(void, sodium_increment, unsigned char* n, size_t nlen) {
  __ct_fuzz_ptr_len(n, nlen, 40);
  __ct_fuzz_public_in(nlen);
}

int unpad(size_t* unpadded, const unsigned char* padded) { return sodium_unpad(unpadded, padded, 32, 16); }

CT_FUZZ_SPEC(int, unpad, size_t* unpadded, const unsigned char* padded) {
  __ct_fuzz_ptr_len(unpadded, 1, 1);
  __ct_fuzz_ptr_len(padded, 32, 32);
}

char* key_to_hex(char* text, const unsigned char* key) { return sodium_bin2hex(text, 65, key, 32); }

CT_FUZZ_SPEC(char*, key_to_hex, char* text, const unsigned char* key) {
  __ct_fuzz_ptr_len(text, 65, 65);
  __ct_fuzz_ptr_len(key, 32, 32);
}

// Symmetric primitives.

CT_FUZZ_SPEC(int, crypto_stream_salsa20_xor, unsigned char* c, const unsigned char* m, unsigned long long mlen,
             const unsigned char* n, const unsigned char* k) {
  __ct_fuzz_ptr_len(c, mlen, 330);
  __ct_fuzz_ptr_len(m, mlen, 330);
  __ct_fuzz_ptr_len(n, 8, 8);
  __ct_fuzz_ptr_len(k, 32, 32);
  __ct_fuzz_public_in(mlen);
  __ct_fuzz_public_in(n);
}

CT_FUZZ_SPEC(int, crypto_onetimeauth_poly1305, unsigned char* out, const unsigned char* in, unsigned long long inlen,
             const unsigned char* k) {
  __ct_fuzz_ptr_len(out, 16, 16);
  __ct_fuzz_ptr_len(in, inlen, 70);
  __ct_fuzz_ptr_len(k, 32, 32);
  __ct_fuzz_public_in(inlen);
}

CT_FUZZ_SPEC(int, crypto_shorthash_siphash24, unsigned char* out, const unsigned char* in, unsigned long long inlen,
             const unsigned char* k) {
  __ct_fuzz_ptr_len(out, 8, 8);
  __ct_fuzz_ptr_len(in, inlen, 40);
  __ct_fuzz_ptr_len(k, 16, 16);
  __ct_fuzz_public_in(inlen);
}

// Whether a tag is right may be known, so the caller may branch on it.
int open_if_authentic(unsigned char* message, const unsigned char* tag, const unsigned char* key) {
  int verdict = crypto_auth_hmacsha256_verify(tag, message, 16, key);
  HG_DECLASSIFY(verdict);
  if (verdict != 0) sodium_memzero(message, 16);
  return verdict;
}

CT_FUZZ_SPEC(int, open_if_authentic, unsigned char* message, const unsigned char* tag, const unsigned char* key) {
  __ct_fuzz_ptr_len(message, 16, 16);
  __ct_fuzz_ptr_len(tag, 32, 32);
  __ct_fuzz_ptr_len(key, 32, 32);
  __ct_fuzz_public_in(tag);
}

// Curves.

CT_FUZZ_SPEC(int, crypto_scalarmult_curve25519, unsigned char* q, const unsigned char* n, const unsigned char* p) {
  __ct_fuzz_ptr_len(q, 32, 32);
  __ct_fuzz_ptr_len(n, 32, 32);
  __ct_fuzz_ptr_len(p, 32, 32);
  __ct_fuzz_public_in(p);
}

CT_FUZZ_SPEC(int, crypto_scalarmult_curve25519_base, unsigned char* q, const unsigned char* n) {
  __ct_fuzz_ptr_len(q, 32, 32);
  __ct_fuzz_ptr_len(n, 32, 32);
}

CT_FUZZ_SPEC(void, sc25519_reduce, unsigned char s[64]) { __ct_fuzz_ptr_len(s, 64, 64); }
