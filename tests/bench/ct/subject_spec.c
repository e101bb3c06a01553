#include "ct-fuzz.h"
#include "subjects.h"

#define EXPANDED_SPEC(...) CT_FUZZ_SPEC(__VA_ARGS__)

EXPANDED_SPEC(int, SUBJECT, const uint8_t* secret, uint8_t* known) {
  __ct_fuzz_ptr_len(secret, SECRET_BYTES, SECRET_BYTES);
  __ct_fuzz_ptr_len(known, KNOWN_BYTES, KNOWN_BYTES);
  __ct_fuzz_public_in(known);
}
