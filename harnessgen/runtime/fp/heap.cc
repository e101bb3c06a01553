#include "harnessgen/runtime/fp/heap.h"

#include <array>
#include <cstdlib>
#include <cstring>
#include <new>
#include <span>
#include <string_view>

#include "harnessgen/runtime/guard.h"

namespace harnessgen::fp {
namespace {

// A call may be cut short anywhere, which an array survives.
std::array<Block, 1024> blocks;
size_t count;
bool overflowed;

// What is never written has to read the same in both builds, so all but the first `kept` bytes are cleared.
void* Track(void* begin, size_t size, size_t kept = 0) {
  if (!begin || !runtime::recording) return begin;
  if (kept < size) std::memset(static_cast<char*>(begin) + kept, 0, size - kept);
  overflowed |= count == blocks.size();
  if (count < blocks.size()) blocks[count++] = {static_cast<uint8_t*>(begin), size};
  return begin;
}

// Returns the block's size, or SIZE_MAX if it is not known.
size_t Drop(const void* begin) {
  Block* block = runtime::recording ? FindBlock(begin) : nullptr;
  if (!block) return SIZE_MAX;
  const size_t size = block->size;
  *block = blocks[--count];
  return size;
}

}  // namespace

void ForgetBlocks() {
  count = 0;
  overflowed = false;
}

Block* FindBlock(const void* address) {
  for (size_t i = count; i-- > 0;) {
    if (reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(blocks[i].begin) <= blocks[i].size)
      return &blocks[i];
  }
  return nullptr;
}

bool LostBlocks() { return overflowed; }

size_t HashUnreadBlocks() {
  size_t hash = 0;
  for (const Block& block : std::span(blocks).first(count)) {
    const std::string_view bytes(reinterpret_cast<const char*>(block.begin), block.size);
    if (!block.read) hash = hash * 31 + std::hash<std::string_view>()(bytes);
  }
  return hash;
}

}  // namespace harnessgen::fp

using harnessgen::fp::Drop;
using harnessgen::fp::Track;

extern "C" {

void* hg_fp_malloc(size_t size) { return Track(std::malloc(size), size); }
void* hg_fp_calloc(size_t count, size_t size) { return Track(std::calloc(count, size), count * size, SIZE_MAX); }
void* hg_fp_realloc(void* begin, size_t size) {
  const size_t kept = begin ? Drop(begin) : 0;
  return Track(std::realloc(begin, size), size, kept);
}
void hg_fp_free(void* begin) {
  Drop(begin);
  std::free(begin);
}

void* hg_fp_new(size_t size) {
  void* begin = hg_fp_malloc(size);
  if (!begin) throw std::bad_alloc();
  return begin;
}

}  // extern "C"
