// Puts the variables of the code under test back as they were before its first execution.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace harnessgen::runtime {

class State {
 public:
  State();  // Takes the snapshot.

  // Most of a large program's data never changes, so between thorough passes only the blocks that have changed
  // before are restored.
  void Restore(bool thorough);

 private:
  struct alignas(64) Block {
    uint64_t words[8];
  };
  struct Saved {
    Block* at;
    Block content;
  };

  std::vector<Saved> blocks_;  // The first `changing_` have changed before.
  size_t changing_ = 0;
  uint64_t restores_ = 0;
};

}  // namespace harnessgen::runtime
