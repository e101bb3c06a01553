// What one run of cover works on: the options, the program, and its targets.
#pragma once

#include "harnessgen/campaign/harness.h"
#include "harnessgen/campaign/launch.h"

namespace harnessgen::cover {

struct Options : campaign::Options {
  std::string sanitize = "address,array-bounds,integer-divide-by-zero";
  bool gtest = false, writes_tests = true, writes_csv = true;
  fs::path harness;  // One that was linked elsewhere, to use in place of building one.

  std::string sanitizers() const { return sanitize == "none" ? "" : sanitize; }
};

struct Subject {
  explicit Subject(const Options& options);
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  ~Subject() = default;

  // Compiles into `folder` and links `binary`. A target that nobody named, and that needs a missing symbol, gets that
  // as its problem.
  campaign::Linking Build(const fs::path& folder, const fs::path& binary);

  const Options& options;
  const Inputs inputs;
  const Program program;
  std::vector<Spec> specs;
};

}  // namespace harnessgen::cover
