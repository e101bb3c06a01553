// Gathers and vector divisions leak. Lanes that an instruction ignores, and shuffles, do not.
// RUN: ct --build 'gcc -O2 -mavx2' --budget 2000x
// RUN: ct --build 'clang-22 -O2 -mavx2' --budget 2000x
#include <immintrin.h>
#include <stdint.h>

#include "ct-fuzz.h"

long long table[16];

void mix(int32_t* state, double* ratio) {
  __m256i secret = _mm256_loadu_si256((__m256i*)state);
  __m128i half = _mm_blend_epi32(_mm256_castsi256_si128(secret), _mm_set1_epi32(1), 3);
  __asm__("" : "+x"(half));
  __m256i sum = _mm256_castsi128_si256(_mm_i32gather_epi64(table, half, 8));
  sum = _mm256_shuffle_epi8(sum, secret);
  __m256i lanes = _mm256_and_si256(secret, _mm256_set1_epi32(15));
  __m256i found = _mm256_i32gather_epi32((int*)table, lanes, 4);  // EXPECT: ct/address
  _mm256_storeu_si256((__m256i*)state, _mm256_xor_si256(sum, found));
  *ratio = 3 / *ratio;  // EXPECT: ct/variable-time
}

CT_FUZZ_SPEC(void, mix, int32_t* state, double* ratio) {
  __ct_fuzz_ptr_len(state, 8, 8);
  __ct_fuzz_ptr_len(ratio, 1, 1);
}
