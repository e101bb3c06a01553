// The build defines SUBJECT, and the sizes of its arguments as SECRET_BYTES and KNOWN_BYTES.
#pragma once

#include <stdint.h>

int SUBJECT(const uint8_t* secret, uint8_t* known);
