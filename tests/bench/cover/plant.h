// What `planted` puts into a function: a note of a value, or a crash on it.
#pragma once

#include <stdio.h>
#include <stdlib.h>

// The leading 32 bits of a number.
#define LEADING(x)                  \
  ((unsigned)((union {              \
                double real;        \
                unsigned long bits; \
              }){(x)}               \
                  .bits >>          \
              32))
#define NOTE(x, unused) printf("%d %uu\n", __LINE__, LEADING(x))
#define PLANT(x, value) \
  if (LEADING(x) == (value)) abort()
