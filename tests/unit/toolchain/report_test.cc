#include "harnessgen/report/report.h"

#include <gtest/gtest.h>

#include "harnessgen/toolchain/error.h"

namespace harnessgen {
namespace {

TEST(Report, ReadsBackWhatItWrote) {
  const ScratchFolder folder;
  const Finding finding{.rule = "cover/crash", .line = 7, .details = {{"input", "f(1)"}}, .extra = {{"depth", 2}}};
  WriteReport({.check = "cover", .targets = {{.name = "f", .executions = 9}}, .findings = {finding}}, folder.path());
  const Report report = ReadReport(folder.path() / "report.json");
  EXPECT_EQ(report.targets.at(0).executions, 9U);
  EXPECT_EQ(ToJson(report.findings.at(0)), ToJson(finding));
}

TEST(Report, RefusesANewerFormat) {
  const ScratchFolder folder;
  WriteFile(folder.path() / "report.json", R"({"format": 99})");
  EXPECT_THROW(ReadReport(folder.path() / "report.json"), Error);
}

TEST(Report, IsNeverCleanWithoutACheckedTarget) {
  EXPECT_EQ(ExitStatus({}), 2);
  EXPECT_EQ(ExitStatus({.targets = {{.problem = "opaque", .skipped = true}}}), 2);
  EXPECT_EQ(ExitStatus({.targets = {{.name = "f"}, {.problem = "never ran"}}}), 2);
  EXPECT_EQ(ExitStatus({.targets = {{.name = "f"}, {.problem = "opaque", .skipped = true}}}), 0);
}

}  // namespace
}  // namespace harnessgen
