// A project folder for OSS-Fuzz and ClusterFuzzLite, which builds with no harnessgen: OUTPUT/oss-fuzz.
#pragma once

#include "harnessgen/campaign/harness.h"

namespace harnessgen::campaign {

struct OssFuzzPart {
  std::string check;
  const Inputs& inputs;
  const Program& program;
  std::vector<Spec> specs;
  Linking linking;
  // The harness is the program with probes, so the service can compile it. Otherwise its objects are shipped.
  bool from_source = false;
};

// Adds one check's targets to the folder, in place of those that it had, and says how to use it. Returns the status.
int EmitOssFuzz(const OssFuzzPart& part, const fs::path& output);

}  // namespace harnessgen::campaign
