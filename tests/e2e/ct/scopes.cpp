// Methods and constructors are targets, and a spec and its places mean the names of its own scope.
// RUN: ct --build 'g++ -O2' --budget 300x -f check -f mix -f crypto::Box::Box -f crypto::sample
// RUN: ct --build 'clang++-22 -O2' --budget 300x -f check -f mix -f crypto::Box::Box -f crypto::sample
#include <cstdint>

#include "ct-fuzz.h"

volatile std::uint8_t table[256];

namespace crypto {

struct Box {
  explicit Box(std::uint8_t seed) : key(table[seed] + seed) {}  // EXPECT: ct/address
  int check(int) const { return key; }
  int mix(int other) const { return table[key] + other; }  // EXPECT: ct/address
  std::uint8_t key;
};

HG_SPEC(int, mix, int other, Box* box, std::uint8_t seed) { HG_HANDLE(box, new Box(seed), delete box); }

namespace {
template <int kBound>
void reject(std::uint8_t key) {
  if (key > kBound) table[0] = 1;
}
}  // namespace

void sample(std::uint8_t key) { reject<200>(key); }
HG_SPEC(void, sample, std::uint8_t key) { HG_DECLASSIFY_BRANCH("reject"); }

}  // namespace crypto

extern "C" {
int check(const std::uint8_t* key, std::uint8_t index) {
  return table[index] + table[key[9]];  // EXPECT: ct/address
}

CT_FUZZ_SPEC(int, check, const std::uint8_t* key, std::uint8_t index) {
  __ct_fuzz_ptr_len(key, 16, 16);
  __ct_fuzz_public_in(index);
}
}
