// What the user asks of ct, and the builds that this comes to.
#pragma once

#include "harnessgen/campaign/options.h"
#include "harnessgen/runtime/ct/probes.h"

namespace harnessgen::ct {

struct Options : campaign::Options {
  std::vector<std::string> builds;
  std::string leakage_name = "address";
  bool matrix = false;

  Leakage leakage() const { return leakage_name == "cache" ? Leakage::kCache : Leakage::kAddress; }
};

// A compiler and its flags.
struct Build {
  std::vector<std::string> compiler;  // It may begin with a launcher, such as ccache.
  std::vector<std::string> flags;

  std::string name() const { return ShellJoin(compiler + flags); }
  // Its flags are these two. Builds that differ only in level can share what the front end read.
  std::vector<std::string> level() const;
  std::vector<std::string> other_flags() const;
};

inline constexpr std::array kMatrixLevels = {"-O0", "-O1", "-O2", "-O3", "-Os"};

// Throws if the text names no compiler that is installed.
Build ParseBuild(const std::string& text);

// Those of --build, or else $CC or cc, at -O2 unless the sources' flags name a level. With --matrix each comes at
// every one of kMatrixLevels in turn, and without --build they are the installed versions of gcc and clang.
std::vector<Build> BuildsOf(const Options& options, const Inputs& inputs);

}  // namespace harnessgen::ct
