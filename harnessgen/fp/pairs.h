// The pairs of builds to compare, and whether this machine can run them.
#pragma once

#include <array>
#include <optional>

#include "harnessgen/fp/request.h"
#include "harnessgen/frontend/precision.h"

namespace harnessgen::fp {

using Words = std::vector<std::string>;

bool IsLinkerFlag(const std::string& flag);

struct Build {
  std::string compiler;
  Words flags;                                   // They follow the user's other flags, and so override them.
  std::optional<frontend::Precision> precision;  // What the sources are rewritten to.

  std::string label() const;
  bool is_clang() const;
  // The source's own flags and then these, less a standard that is for the other language.
  Words FlagsFor(const Source& source) const;
  Build With(const Words& more) const { return {compiler, flags + more, precision}; }
  bool operator==(const Build&) const = default;
};

struct Pair {
  std::string name;  // Empty for two builds that the user gave.
  std::array<Build, 2> builds;
  bool asked = false;    // If it cannot be checked, that is an error.
  std::string obstacle;  // Why it cannot be.
};

// Throws if a pair that was asked for cannot run here.
std::vector<Pair> ChoosePairs(const Request& request);

// The floating-point modes that a program starts in when it is linked with these flags.
struct Modes {
  unsigned mxcsr = 0x1f80, x87_control = 0x37f;

  bool operator==(const Modes&) const = default;
};
Modes ModesOf(const Build& build, const Words& user_flags);

}  // namespace harnessgen::fp
