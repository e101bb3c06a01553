// Specs for Mbed TLS 2.28. Run them with: scripts/ct-specs mbedtls
#include "constant_time_internal.h"
#include "ct-fuzz.h"
#include "mbedtls/aes.h"
#include "mbedtls/base64.h"
#include "mbedtls/chacha20.h"
#include "mbedtls/constant_time.h"
#include "mbedtls/poly1305.h"
#include "mbedtls/rsa.h"
#include "mbedtls/sha256.h"

// The library's own constant-time helpers.

CT_FUZZ_SPEC(int, mbedtls_ct_memcmp, const void* a, const void* b, size_t n) {
  __ct_fuzz_ptr_len(a, n, 48);
  __ct_fuzz_ptr_len(b, n, 48);
  __ct_fuzz_public_in(n);
}

CT_FUZZ_SPEC(unsigned, mbedtls_ct_uint_if, unsigned condition, unsigned if1, unsigned if0) {}

CT_FUZZ_SPEC(void, mbedtls_ct_mpi_uint_cond_assign, size_t n, mbedtls_mpi_uint* dest, const mbedtls_mpi_uint* src,
             unsigned char condition) {
  __ct_fuzz_ptr_len(dest, n, 12);
  __ct_fuzz_ptr_len(src, n, 12);
  __ct_fuzz_public_in(n);
  CT_FUZZ_ASSUME(condition <= 1);
}

CT_FUZZ_SPEC(void, mbedtls_ct_memcpy_if_eq, unsigned char* dest, const unsigned char* src, size_t len, size_t c1,
             size_t c2) {
  __ct_fuzz_ptr_len(dest, len, 48);
  __ct_fuzz_ptr_len(src, len, 48);
  __ct_fuzz_public_in(len);
}

CT_FUZZ_SPEC(signed char, mbedtls_ct_base64_dec_value, unsigned char c) {}

int pkcs1_v15_unpad(unsigned char* block, unsigned char* message, size_t* length) {
  return mbedtls_ct_rsaes_pkcs1_v15_unpadding(MBEDTLS_RSA_PRIVATE, block, 32, message, 16, length);
}

CT_FUZZ_SPEC(int, pkcs1_v15_unpad, unsigned char* block, unsigned char* message, size_t* length) {
  __ct_fuzz_ptr_len(block, 32, 32);
  __ct_fuzz_ptr_len(message, 16, 16);
  __ct_fuzz_ptr_len(length, 1, 1);
}

// Big integers. Their sizes and signs are public, and their limbs secret.

int mpi_less_ct(mbedtls_mpi_uint* a, mbedtls_mpi_uint* b) {
  const mbedtls_mpi x = {.s = 1, .n = 4, .p = a}, y = {.s = 1, .n = 4, .p = b};
  unsigned less = 0;
  mbedtls_mpi_lt_mpi_ct(&x, &y, &less);
  return (int)less;
}

CT_FUZZ_SPEC(int, mpi_less_ct, mbedtls_mpi_uint* a, mbedtls_mpi_uint* b) {
  __ct_fuzz_ptr_len(a, 4, 4);
  __ct_fuzz_ptr_len(b, 4, 4);
}

// Not meant to be constant-time.
size_t mpi_bit_length(mbedtls_mpi_uint* limbs) {
  const mbedtls_mpi x = {.s = 1, .n = 4, .p = limbs};
  return mbedtls_mpi_bitlen(&x);
}

CT_FUZZ_SPEC(size_t, mpi_bit_length, mbedtls_mpi_uint* limbs) { __ct_fuzz_ptr_len(limbs, 4, 4); }

// Ciphers, hashes and encodings.

// It takes the AES instructions where the CPU has them. The library writes those as bytes.
int aes_encrypt(const unsigned char* key, unsigned char* block) {
  mbedtls_aes_context context;
  mbedtls_aes_init(&context);
  mbedtls_aes_setkey_enc(&context, key, 256);
  return mbedtls_aes_crypt_ecb(&context, MBEDTLS_AES_ENCRYPT, block, block);
}

CT_FUZZ_SPEC(int, aes_encrypt, const unsigned char* key, unsigned char* block) {
  __ct_fuzz_ptr_len(key, 32, 32);
  __ct_fuzz_ptr_len(block, 16, 16);
}

CT_FUZZ_SPEC(int, mbedtls_chacha20_crypt, const unsigned char key[32], const unsigned char nonce[12], uint32_t counter,
             size_t size, const unsigned char* input, unsigned char* output) {
  __ct_fuzz_ptr_len(key, 32, 32);
  __ct_fuzz_ptr_len(nonce, 12, 12);
  __ct_fuzz_ptr_len(input, size, 150);
  __ct_fuzz_ptr_len(output, size, 150);
  __ct_fuzz_public_in(nonce);
  __ct_fuzz_public_in(counter);
  __ct_fuzz_public_in(size);
}

CT_FUZZ_SPEC(int, mbedtls_poly1305_mac, const unsigned char key[32], const unsigned char* input, size_t ilen,
             unsigned char mac[16]) {
  __ct_fuzz_ptr_len(key, 32, 32);
  __ct_fuzz_ptr_len(input, ilen, 70);
  __ct_fuzz_ptr_len(mac, 16, 16);
  __ct_fuzz_public_in(ilen);
}

CT_FUZZ_SPEC(int, mbedtls_sha256_ret, const unsigned char* input, size_t ilen, unsigned char output[32], int is224) {
  __ct_fuzz_ptr_len(input, ilen, 150);
  __ct_fuzz_ptr_len(output, 32, 32);
  __ct_fuzz_public_in(ilen);
  __ct_fuzz_public_in(is224);
  CT_FUZZ_ASSUME(is224 >= 0 && is224 <= 1);
}

int base64_encode(const unsigned char* key, size_t len) {
  unsigned char text[48];
  size_t written = 0;
  return mbedtls_base64_encode(text, sizeof text, &written, key, len);
}

CT_FUZZ_SPEC(int, base64_encode, const unsigned char* key, size_t len) {
  __ct_fuzz_ptr_len(key, len, 32);
  __ct_fuzz_public_in(len);
}
