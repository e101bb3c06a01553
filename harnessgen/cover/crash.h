// Runs a plain build with sanitizers, and reads from their report what went wrong and where.
#pragma once

#include "harnessgen/spec/annotation.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen::cover {

inline constexpr int kHangSeconds = 2;

struct Crash {
  bool hang = false, assertion = false;
  std::string what;
  std::string excuse;        // Why it says nothing about the code; empty if it may.
  std::vector<Place> stack;  // From the innermost frame.
};

// Nothing if the program ends by itself within kHangSeconds of processor time, or ten times that if it waits.
std::optional<Crash> Provoke(const fs::path& binary, bool confined);

}  // namespace harnessgen::cover
