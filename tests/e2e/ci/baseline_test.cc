#include "harnessgen/report/identity.h"
#include "tests/e2e/ci/project.h"

namespace harnessgen {
namespace {

using testing::HasSubstr;
using Baseline = Project;

TEST_F(Baseline, FailsOnlyOnNewFindingsWhereverTheLinesMove) {
  Expect(1, "harnessgen cover -f average");
  const std::string finding = "harnessgen-out/findings/" + ReadReport().findings.at(0).id;
  EXPECT_THAT(Expect(2, "harnessgen accept " + finding), HasSubstr("--reason"));
  Expect(0, "harnessgen accept --reason 'parts is never 4099' " + finding);

  // Another checkout, other lines, other line ends, and another target that meets the same fault.
  Expect(
      0,
      R"(mkdir 'new é' && cp harnessgen* shapes.c 'new é' 2>/dev/null; sed -i '1i\\n\n' 'new é/shapes.c' && sed -i 's/$/\r/' 'new é/shapes.c')");
  EXPECT_THAT(Expect(1, "cd 'new é' && harnessgen cover"), HasSubstr("1 new finding, 1 accepted"));
  const Report report = ReadReport("new é/harnessgen-out");
  EXPECT_EQ(report.findings.at(0).target, "checked");
  EXPECT_EQ(report.accepted.at(0).extra["reason"], "parts is never 4099");

  const std::string sarif = "'new é/harnessgen-out/report.sarif'";
  Expect(0, fmt::format("/usr/bin/jsonschema -i {} {}", sarif, Tool("sarif-schema.json")));
  const Json results = Json::parse(Read("new é/harnessgen-out/report.sarif"))["runs"][0]["results"];
  EXPECT_EQ(results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "shapes.c");
  EXPECT_EQ(results[0]["locations"][0]["physicalLocation"]["region"]["startLine"], report.findings[0].line);
  EXPECT_EQ(results[0]["partialFingerprints"]["harnessgen/v1"], report.findings[0].fingerprint);
  EXPECT_EQ(results[1]["suppressions"][0]["justification"], "parts is never 4099");
}

TEST_F(Baseline, AcceptsAWholeRunAndRefusesABadFile) {
  Expect(1, "harnessgen deps");
  Expect(0, "harnessgen accept harnessgen-out --reason 'known' --baseline known.json");
  EXPECT_THAT(Expect(0, "harnessgen deps --baseline known.json"), HasSubstr("0 new findings, 2 accepted"));
  EXPECT_THAT(Expect(2, "harnessgen deps --baseline absent.json"), HasSubstr("absent.json"));
  EXPECT_THAT(Expect(2, "sed -i 's/\"known\"/\"\"/' known.json && harnessgen deps --baseline known.json"),
              HasSubstr("entry 1 has no reason"));
}

TEST_F(Baseline, TellsAlikeLinesApart) {
  const std::string file = path() / "a.c", first = "int f(int x) {\n  g(x);\n  g(x);\n}\n";
  Write("a.c", first);
  const std::string one = Anchor(file, 2, 3), two = Anchor(file, 3, 3);
  EXPECT_NE(one, two);
  EXPECT_NE(one, Anchor(file, 2, 5));
  Write("a.c", "int e(int x) {\n  g(x);\n}\n\nint f(int x) {\n\tg( x );\n\tg( x );\n}\n");
  EXPECT_NE(Anchor(file, 2, 3), one);
  EXPECT_EQ(Anchor(file, 6, 2), one);
  EXPECT_EQ(Anchor(file, 7, 2), two);
}

TEST_F(Baseline, MeetsSavedFindingsBeforeAnythingElse) {
  Expect(1, "harnessgen cover -f checked");
  const std::set<std::string> found = Fingerprints();
  Expect(1, "harnessgen cover -f checked --budget 2x");
  EXPECT_EQ(Fingerprints(), found);
}

TEST_F(Baseline, LeavesAFolderThatIsInUseAlone) {
  Expect(1, "harnessgen deps");
  const FolderLock lock(path() / "harnessgen-out");
  const std::string before = Read("harnessgen-out/report.json");
  for (const std::string command : {"cover", "ct", "fp", "deps", "emit cover", "merge other"}) {
    EXPECT_THAT(Expect(2, "harnessgen " + command), HasSubstr("another run is using")) << command;
  }
  EXPECT_EQ(Read("harnessgen-out/report.json"), before);
  EXPECT_FALSE(fs::exists(path() / "harnessgen-out/unfinished"));
}

}  // namespace
}  // namespace harnessgen
