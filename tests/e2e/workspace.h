// A scratch folder in which a test runs the built programs as a user would.
#pragma once

#include <string>

#include "harnessgen/report/report.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen {

class Workspace {
 public:
  static fs::path SourceRoot();
  static fs::path BuildRoot();

  const fs::path& path() const { return folder_.path(); }
  void Write(const fs::path& name, std::string_view content) const { WriteFile(path() / name, content); }
  std::string Read(const fs::path& name) const { return ReadFile(path() / name); }
  // Runs a bash command here, with the built programs first on PATH.
  Exit Shell(const std::string& command) const;
  Report ReadReport(const fs::path& output = "harnessgen-out") const;

 private:
  ScratchFolder folder_;
};

}  // namespace harnessgen
