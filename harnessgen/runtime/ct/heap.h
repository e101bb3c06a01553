// The heap of the code under test. It starts afresh for each call, so equal requests get equal addresses.
#pragma once

#include <cstddef>
#include <cstdint>

namespace harnessgen::ct {

inline constexpr size_t kHeapBytes = size_t{2} << 30;

// It has kHeapBytes.
void ReserveHeap(void* memory);
// What has been allocated so far, by constructors, outlives every reset.
void KeepHeap();
// Returns whether any block was still in use.
bool ResetHeap();

// Null if there is no room.
void* Allocate(size_t size, size_t alignment = 16);
void* Reallocate(void* block, size_t size);
void Release(void* block);

}  // namespace harnessgen::ct
