// Keeps what a call writes to standard output and to standard error.
#pragma once

#include <string_view>

namespace harnessgen::fp {

struct Printed {
  std::string_view text;  // Until the next call.
  bool cut = false;
};

void BeginCapture();
// Standard error is the engine's again. Its text follows that of standard output, after a label.
Printed EndCapture();

}  // namespace harnessgen::fp
