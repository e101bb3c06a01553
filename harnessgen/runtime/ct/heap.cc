#include "harnessgen/runtime/ct/heap.h"

#include <malloc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

namespace harnessgen::ct {
namespace {

// It stands before each block, whose room is a power of two.
struct Header {
  Header* next_free;
  size_t room;
};

uintptr_t bottom = 0, kept = 0, top = 0;
size_t in_use = 0;
std::array<Header*, 32> free_lists;

bool IsOurs(const void* block) { return reinterpret_cast<uintptr_t>(block) - bottom < kHeapBytes; }
Header& HeaderOf(void* block) { return static_cast<Header*>(block)[-1]; }

}  // namespace

void ReserveHeap(void* memory) { bottom = kept = top = reinterpret_cast<uintptr_t>(memory); }

void KeepHeap() {
  kept = top;
  in_use = 0;
  free_lists = {};
}

bool ResetHeap() {
  if (top == kept) return false;
  top = kept;
  free_lists = {};
  return std::exchange(in_use, 0) > 0;
}

void* Allocate(size_t size, size_t alignment) {
  if (size > kHeapBytes / 2 || alignment > kHeapBytes / 2) return nullptr;
  const size_t room = std::bit_ceil(std::max(size, sizeof(Header)));
  ++in_use;
  Header*& reusable = free_lists[std::countr_zero(room)];
  if (reusable && alignment <= sizeof(Header)) return std::exchange(reusable, reusable->next_free) + 1;
  alignment = std::bit_ceil(std::max(alignment, sizeof(Header)));
  const uintptr_t start = (top + sizeof(Header) + alignment - 1) & -alignment;
  if (start + room > bottom + kHeapBytes) return nullptr;
  top = start + room;
  auto* block = reinterpret_cast<void*>(start);
  HeaderOf(block) = {nullptr, room};
  return block;
}

void* Reallocate(void* block, size_t size) {
  const size_t room = IsOurs(block) ? HeaderOf(block).room : malloc_usable_size(block);
  if (block && size <= room) return block;
  void* moved = Allocate(size);
  if (!moved || !block) return moved;
  std::memcpy(moved, block, room);
  Release(block);
  return moved;
}

// An older block stays, since the variables that point to it are restored for the next call.
void Release(void* block) {
  if (!IsOurs(block) || reinterpret_cast<uintptr_t>(block) < kept) return;
  --in_use;
  Header& header = HeaderOf(block);
  header.next_free = std::exchange(free_lists[std::countr_zero(header.room)], &header);
}

}  // namespace harnessgen::ct
