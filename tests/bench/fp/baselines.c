/* The three baselines, in one libFuzzer program. Each prints the executions to the first flip, or nothing.
   $BASELINE chooses one, $START has a value for each argument, and $FLOATS is the number of builds that take floats. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int first(const double* x), second(const double* x), instrumented(const double* x);

static double values[16];
static int count, floats;
static long executions;

static void end(const char* result) {
  puts(result);
  fflush(stdout);
  _exit(0);
}

static void compare(void) {
  char text[32];
  ++executions;
  if (first(values) == second(values)) return;
  for (int i = 0; i < count; i++) {
    if (floats == 1 && (float)values[i] != values[i]) end("rounding");
  }
  snprintf(text, sizeof text, "%ld", executions);
  end(text);
}

/* Keeps zero and what is in harnessgen's default range, and moves the exponent of anything else into that. */
static double fold(double value) {
  int exponent;
  if (!isfinite(value)) return 0;
  if (value == 0 || (fabs(value) >= 1e-3 && fabs(value) <= 1e3)) return value;
  const double fraction = frexp(value, &exponent);
  return ldexp(fraction, (exponent + 18 * 100) % 18 - 8);
}

static void decode(const uint8_t* data, size_t size) {
  union {
    float singles[16];
    double doubles[16];
  } input = {.doubles = {0}};
  memcpy(&input, data, size < sizeof input ? size : sizeof input);
  for (int i = 0; i < count; i++) values[i] = fold(floats ? input.singles[i] : input.doubles[i]);
}

static void draw_at_random(void) {
  srand48(atol(getenv("SEED")));
  for (const long most = atol(getenv("MOST")); executions < most; compare()) {
    uint32_t words[32];
    for (int i = 0; i < 2 * count; i++) words[i] = mrand48();
    decode((const uint8_t*)words, 2 * count * sizeof *words);
  }
}

/* The original tool adds 1e-10 to the smallest value, until that has drifted by 1e-7. */
static void nudge(void) {
  double* smallest = values;
  for (int i = 1; i < count; i++) {
    if (values[i] < *smallest) smallest = &values[i];
  }
  for (int step = 0; step <= 1000; step++, *smallest += 1e-10) compare();
}

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  (void)argc, (void)argv;
  floats = atoi(getenv("FLOATS"));
  for (char* word = strtok(getenv("START"), ","); word; word = strtok(NULL, ",")) values[count++] = atof(word);
  const char* baseline = getenv("BASELINE");
  if (strcmp(baseline, "libfuzzer") == 0) return 0;
  strcmp(baseline, "random") == 0 ? draw_at_random() : nudge();
  _exit(0);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  decode(data, size);
  instrumented(values);
  compare();
  return 0;
}
