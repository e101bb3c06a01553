/* What a harness from `harnessgen emit deps` calls. An input is a set of files to touch. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Starts the command `server`, and waits for its traced build. Adds to the engine's arguments. */
void hg_touch_start(const char* const* server, int* argc, char*** argv);

/* Replaces the input with the next one to try, the likeliest disagreement first, and returns its size. */
size_t hg_touch_mutate(uint8_t* data, size_t size, size_t capacity);

/* Touches the files and rebuilds. Aborts if that shows a fault. */
void hg_touch_rebuild(const uint8_t* data, size_t size);

#ifdef __cplusplus
}
#endif
