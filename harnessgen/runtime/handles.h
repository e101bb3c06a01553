// Makes a library's objects by the calls that an input lists, and destroys them after the target has run.
#pragma once

#include <vector>

#include "harnessgen/runtime/harnessgen_abi.h"
#include "mutators/trace.h"

namespace harnessgen::runtime {

class Handles {
 public:
  void Reset() { made_.clear(); }
  // Rejects the input if the constructor gives null.
  void* Make(const Model& model, const hg_target& target, const Shape& handle, uint8_t* recipe);
  void Destroy();

 private:
  std::vector<hg_handle> made_;
};

}  // namespace harnessgen::runtime
