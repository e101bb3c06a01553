// What the generated code reports while a call runs: the contents of C++ objects, calls of callbacks, an exception.
#pragma once

#include <string>
#include <vector>

#include "harnessgen/runtime/fp/result.h"

namespace harnessgen::fp {

struct Reported {
  struct Number {
    Value value;
    const char* callback = nullptr;  // That it was passed to. Null if it was returned or lent.
  };

  std::vector<Number> numbers;
  int64_t callbacks = 0;  // How often any was called.
  uint64_t sequence = 0;  // A hash of which were called, in order.
  std::string exception;  // Its type and what it holds; empty if there was none.
  bool partial = false;
};

const Reported& TheReported();
void ForgetReported();

}  // namespace harnessgen::fp
