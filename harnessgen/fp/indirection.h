// Makes a spec call its target through a volatile pointer. The target is then compiled as it is for its other callers,
// and not for arguments that the compiler can see.
#pragma once

#include <memory>

#include "harnessgen/spec/spec.h"

namespace harnessgen::fp {

// The spec may point to this from now on.
struct Indirection {
  Indirection(const std::string& pointer, Spec& spec);

  std::string declarations;
  std::unique_ptr<Function> forwarder;  // A plain function in place of a method or a constructor.
};

}  // namespace harnessgen::fp
