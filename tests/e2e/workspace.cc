#include "tests/e2e/workspace.h"

#include <fmt/format.h>

namespace harnessgen {

fs::path Workspace::SourceRoot() { return SOURCE_ROOT; }

fs::path Workspace::BuildRoot() { return BUILD_ROOT; }

Exit Workspace::Shell(const std::string& command) const {
  return Run({.arguments = {"bash", "-c", command},
              .folder = path(),
              .environment = {{"PATH", fmt::format("{}/bin:{}", BUILD_ROOT, getenv("PATH"))}}});
}

Report Workspace::ReadReport(const fs::path& output) const {
  return harnessgen::ReadReport(path() / output / "report.json");
}

}  // namespace harnessgen
