// A copy of project/, which has something for each check to find, and a harnessgen.yaml that says where.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "tests/e2e/workspace.h"

namespace harnessgen {

class Project : public testing::Test, public Workspace {
 protected:
  Project() { fs::copy(SourceRoot() / "tests/e2e/ci/project", path(), fs::copy_options::recursive); }

  // Runs a command that should end with `status`, and returns all that it printed.
  std::string Expect(int status, const std::string& command) const {
    const Exit exit = Shell(command);
    EXPECT_EQ(exit.status, status) << command << '\n' << exit.out << exit.err;
    return exit.out + exit.err;
  }

  void Commit() const {
    Expect(0, "git init -q . && git add -A && git -c user.name=test -c user.email=test@localhost commit -qm Commit");
  }

  std::set<std::string> Fingerprints(const fs::path& output = "harnessgen-out") const {
    std::set<std::string> fingerprints;
    for (const Finding& finding : ReadReport(output).findings) fingerprints.insert(finding.fingerprint);
    return fingerprints;
  }

  // What scripts/test-tools fetched.
  static std::string Tool(const std::string& name) { return ShellQuote((BuildRoot() / "test-tools" / name).string()); }
};

}  // namespace harnessgen
