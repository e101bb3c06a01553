// Runs a source file that states its own expectations, in a copy of its folder:
//
//   // RUN: CHECK OPTION...   runs harnessgen CHECK FILE OPTION...; what follows holds for every RUN line
//   // EXPECT: RULE           a finding on this line, whose replay exits 1; any other finding fails the test
//   // ERROR: REGEX           exit status 2, with this on standard error
//   // OUTPUT: REGEX          this on standard output
//   // THEN: COMMAND          a shell command that succeeds after the run
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <re2/re2.h>

#include <map>
#include <set>
#include <sstream>

#include "tests/e2e/workspace.h"

namespace harnessgen {
namespace {

fs::path source;

struct Directive {
  unsigned line;
  std::string text;
};
using Directives = std::map<std::string, std::vector<Directive>>;

Directives ReadDirectives() {
  Directives directives;
  std::istringstream lines(ReadFile(source));
  unsigned number = 0;
  for (std::string line, name, text; std::getline(lines, line);) {
    ++number;
    if (RE2::PartialMatch(line, "// (RUN|EXPECT|ERROR|OUTPUT|THEN): (.*)", &name, &text)) {
      directives[name].push_back({number, text});
    }
  }
  return directives;
}

void CheckFindings(const Workspace& workspace, const std::vector<Directive>& expectations) {
  std::set<std::string> expected, found;
  for (const auto& [line, rule] : expectations) {
    expected.insert(fmt::format("{}:{} {}", source.filename().string(), line, rule));
  }
  const Report report = workspace.ReadReport();
  for (const Finding& finding : report.findings) {
    found.insert(fmt::format("{}:{} {}", fs::path(finding.file).filename().string(), finding.line, finding.rule));
  }
  EXPECT_EQ(found, expected);
  if (report.findings.empty()) return;
  EXPECT_EQ(workspace.Shell(report.findings[0].replay).status, 1);
}

TEST(AnnotatedSource, MeetsItsExpectations) {
  Directives directives = ReadDirectives();
  ASSERT_FALSE(directives["RUN"].empty());
  for (const Directive& run : directives["RUN"]) {
    const Workspace workspace;
    fs::copy(source.parent_path(), workspace.path(), fs::copy_options::recursive);
    std::vector<std::string> words = ShellSplit(run.text);
    words.insert(words.begin() + 1, source.filename());
    const Exit exit = workspace.Shell("harnessgen " + ShellJoin(words));
    SCOPED_TRACE(fmt::format("RUN: {}\n{}{}", run.text, exit.out, exit.err));

    ASSERT_EQ(exit.status, !directives["ERROR"].empty() ? 2 : !directives["EXPECT"].empty() ? 1 : 0);
    for (const auto& [line, pattern] : directives["ERROR"])
      EXPECT_TRUE(RE2::PartialMatch(exit.err, pattern)) << pattern;
    for (const auto& [line, pattern] : directives["OUTPUT"])
      EXPECT_TRUE(RE2::PartialMatch(exit.out, pattern)) << pattern;
    if (exit.status != 2) CheckFindings(workspace, directives["EXPECT"]);
    for (const auto& [line, command] : directives["THEN"]) {
      const Exit then = workspace.Shell(command);
      EXPECT_EQ(then.status, 0) << command << "\n" << then.out << then.err;
    }
  }
}

}  // namespace
}  // namespace harnessgen

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (argc != 2) return 2;
  harnessgen::source = std::filesystem::absolute(argv[1]);
  return RUN_ALL_TESTS();
}
