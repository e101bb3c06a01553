// Writes each target's tests as a file that needs nothing of harnessgen, and checks that they pass.
#pragma once

#include "harnessgen/cover/plain_build.h"
#include "harnessgen/cover/suite.h"

namespace harnessgen::cover {

struct Suite {
  const Spec* spec = nullptr;  // Null if the target was not run.
  std::vector<Test> tests;

  // WriteTests sets these.
  fs::path file;
  std::string command;  // That builds it.
  std::string warning;
};

// Throws if a test would take the place of a file that the user wrote.
void RefuseToReplaceOwnTests(const Subject& subject);

// An expectation that does not hold when the system's compiler builds the code rests on undefined behaviour, or on the
// surroundings of the call. It is left out, and so is a test that crashes there.
void WriteTests(const Subject& subject, std::vector<Suite>& suites, PlainBuild& build);

// The statements of a function that makes the arguments, runs `call` and `after`, and cleans up.
std::string Body(const Construction& construction, const std::string& call, const std::vector<std::string>& after);

}  // namespace harnessgen::cover
