// ct-fuzz's design: hooks in LLVM IR hash each call's branches and addresses with XXH64, in a fork of its own.
// Usage: fork_baseline PAIRS. Exits 1 at the first pair that differs. No fuzzer runs, which flatters it.
#define XXH_INLINE_ALL
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

#include "subjects.h"

static XXH64_state_t state;
static _Alignas(16) uint8_t secret[SECRET_BYTES], known[KNOWN_BYTES];

static void observe(const void* what) { XXH64_update(&state, &what, sizeof what); }

void __sanitizer_cov_trace_pc_guard_init(uint32_t* start, uint32_t* stop) {}
void __sanitizer_cov_trace_pc_guard(uint32_t* guard) { observe(guard); }
#define ACCESS(bytes)                                                   \
  void __sanitizer_cov_load##bytes(void* address) { observe(address); } \
  void __sanitizer_cov_store##bytes(void* address) { observe(address); }
ACCESS(1)
ACCESS(2)
ACCESS(4)
ACCESS(8)
ACCESS(16)

int main(int argc, char** argv) {
  uint64_t* hashes = mmap(NULL, 2 * sizeof *hashes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (long pairs = atol(argv[1]); pairs > 0; pairs--) {
    for (int i = 0; i < KNOWN_BYTES; i++) known[i] = rand();
    for (int call = 0; call < 2; call++) {
      for (int i = 0; i < SECRET_BYTES; i++) secret[i] = rand();
      if (fork() == 0) {
        XXH64_reset(&state, 0);
        SUBJECT(secret, known);
        hashes[call] = XXH64_digest(&state);
        _exit(0);
      }
      wait(NULL);
    }
    if (hashes[0] != hashes[1]) return 1;
  }
  return 0;
}
