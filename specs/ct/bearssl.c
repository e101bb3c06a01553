// Specs for BearSSL 0.6. Run them with: scripts/ct-specs bearssl
#include "ct-fuzz.h"
#include "inner.h"

// Block ciphers. The first two use tables, and are here to show what a leak looks like.

CT_FUZZ_SPEC(void, br_aes_small_encrypt, unsigned num_rounds, const uint32_t* skey, void* data) {
  __ct_fuzz_ptr_len(skey, 60, 60);
  __ct_fuzz_ptr_len(data, 16, 16);
  __ct_fuzz_public_in(num_rounds);
  CT_FUZZ_ASSUME(num_rounds >= 10 && num_rounds <= 14);
}

CT_FUZZ_SPEC(void, br_des_tab_process_block, unsigned num_rounds, const uint32_t* skey, void* block) {
  __ct_fuzz_ptr_len(skey, 96, 96);
  __ct_fuzz_ptr_len(block, 8, 8);
  __ct_fuzz_public_in(num_rounds);
  CT_FUZZ_ASSUME(num_rounds >= 1 && num_rounds <= 3);
}

CT_FUZZ_SPEC(void, br_des_ct_process_block, unsigned num_rounds, const uint32_t* skey, void* block) {
  __ct_fuzz_ptr_len(skey, 288, 288);
  __ct_fuzz_ptr_len(block, 8, 8);
  __ct_fuzz_public_in(num_rounds);
  CT_FUZZ_ASSUME(num_rounds >= 1 && num_rounds <= 3);
}

CT_FUZZ_SPEC(unsigned, br_aes_ct_keysched, uint32_t* comp_skey, const void* key, size_t key_len) {
  __ct_fuzz_ptr_len(comp_skey, 60, 60);
  __ct_fuzz_ptr_len(key, key_len, 32);
  __ct_fuzz_public_in(key_len);
}

// A wrapper joins calls that belong together, such as a key schedule and its use.
void aes_ct64_ctr(const void* key, const void* iv, void* data, size_t len) {
  br_aes_ct64_ctr_keys keys;
  br_aes_ct64_ctr_init(&keys, key, 32);
  br_aes_ct64_ctr_run(&keys, iv, 1, data, len);
}

CT_FUZZ_SPEC(void, aes_ct64_ctr, const void* key, const void* iv, void* data, size_t len) {
  __ct_fuzz_ptr_len(key, 32, 32);
  __ct_fuzz_ptr_len(iv, 12, 12);
  __ct_fuzz_ptr_len(data, len, 100);
  __ct_fuzz_public_in(iv);
  __ct_fuzz_public_in(len);
}

// Stream ciphers, hashes and MACs.

CT_FUZZ_SPEC(uint32_t, br_chacha20_sse2_run, const void* key, const void* iv, uint32_t cc, void* data, size_t len) {
  __ct_fuzz_ptr_len(key, 32, 32);
  __ct_fuzz_ptr_len(iv, 12, 12);
  __ct_fuzz_ptr_len(data, len, 150);
  __ct_fuzz_public_in(iv);
  __ct_fuzz_public_in(cc);
  __ct_fuzz_public_in(len);
}

void chacha20_poly1305(const void* key, const void* iv, void* data, size_t len, void* tag) {
  br_poly1305_ctmul_run(key, iv, data, len, "header", 6, tag, br_chacha20_ct_run, 1);
}

CT_FUZZ_SPEC(void, chacha20_poly1305, const void* key, const void* iv, void* data, size_t len, void* tag) {
  __ct_fuzz_ptr_len(key, 32, 32);
  __ct_fuzz_ptr_len(iv, 12, 12);
  __ct_fuzz_ptr_len(data, len, 100);
  __ct_fuzz_ptr_len(tag, 16, 16);
  __ct_fuzz_public_in(iv);
  __ct_fuzz_public_in(len);
}

CT_FUZZ_SPEC(void, br_ghash_ctmul64, void* y, const void* h, const void* data, size_t len) {
  __ct_fuzz_ptr_len(y, 16, 16);
  __ct_fuzz_ptr_len(h, 16, 16);
  __ct_fuzz_ptr_len(data, len, 70);
  __ct_fuzz_public_in(len);
}

// The length of the record is secret too, as it is after CBC padding has been removed.
void hmac_sha256_hidden_length(const void* key, const void* record, size_t len, void* mac) {
  br_hmac_key_context keyed;
  br_hmac_context context;
  br_hmac_key_init(&keyed, &br_sha256_vtable, key, 32);
  br_hmac_init(&context, &keyed, 0);
  br_hmac_outCT(&context, record, len, 20, 90, mac);
}

CT_FUZZ_SPEC(void, hmac_sha256_hidden_length, const void* key, const void* record, size_t len, void* mac) {
  __ct_fuzz_ptr_len(key, 32, 32);
  __ct_fuzz_ptr_len(record, 90, 90);
  __ct_fuzz_ptr_len(mac, 32, 32);
  CT_FUZZ_ASSUME(len >= 20 && len <= 90);
}

// Big integers and curves.

CT_FUZZ_SPEC(void, br_ccopy, uint32_t ctl, void* dst, const void* src, size_t len) {
  __ct_fuzz_ptr_len(dst, len, 70);
  __ct_fuzz_ptr_len(src, len, 70);
  __ct_fuzz_public_in(len);
  CT_FUZZ_ASSUME(ctl <= 1);
}

CT_FUZZ_SPEC(uint32_t, br_divrem, uint32_t hi, uint32_t lo, uint32_t d, uint32_t* r) { __ct_fuzz_ptr_len(r, 1, 1); }

CT_FUZZ_SPEC(uint32_t, br_i31_bit_length, uint32_t* x, size_t xlen) {
  __ct_fuzz_ptr_len(x, xlen, 12);
  __ct_fuzz_public_in(xlen);
}

uint32_t x25519_m31(unsigned char* point, const unsigned char* scalar) {
  return br_ec_c25519_m31.mul(point, 32, scalar, 32, BR_EC_curve25519);
}

CT_FUZZ_SPEC(uint32_t, x25519_m31, unsigned char* point, const unsigned char* scalar) {
  __ct_fuzz_ptr_len(point, 32, 32);
  __ct_fuzz_ptr_len(scalar, 32, 32);
  __ct_fuzz_public_in(point);
}

size_t p256_m31_public_key(unsigned char* point, const unsigned char* scalar) {
  return br_ec_p256_m31.mulgen(point, scalar, 32, BR_EC_secp256r1);
}

CT_FUZZ_SPEC(size_t, p256_m31_public_key, unsigned char* point, const unsigned char* scalar) {
  __ct_fuzz_ptr_len(point, 65, 65);
  __ct_fuzz_ptr_len(scalar, 32, 32);
}
