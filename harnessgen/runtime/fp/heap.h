// The blocks that the code under test has allocated in this call, and not freed. Each build's calls to the allocator
// are redirected here, so that what a pointer in a result leads to can be read to its end.
#pragma once

#include <cstddef>
#include <cstdint>

namespace harnessgen::fp {

struct Block {
  const uint8_t* begin = nullptr;
  size_t size = 0;
  bool read = false;
};

void ForgetBlocks();
// The block that the address is in or just past, or null.
Block* FindBlock(const void* address);
// There were too many to keep track of.
bool LostBlocks();
size_t HashUnreadBlocks();

}  // namespace harnessgen::fp
