#include "tests/e2e/ci/project.h"

namespace harnessgen {
namespace {

using testing::HasSubstr;

class Shards : public Project, public testing::WithParamInterface<std::string> {};

TEST_P(Shards, MergeIntoWhatOneRunFinds) {
  Expect(1, "harnessgen " + GetParam() + " -o whole");
  Expect(1, fmt::format("{} 3 harnessgen-out {}",
                        ShellQuote((SourceRoot() / "packaging/examples/parallel.sh").string()), GetParam()));
  EXPECT_EQ(Fingerprints(), Fingerprints("whole"));
  Expect(0, "rm -r harnessgen-out/shards");
  Expect(1, ReadReport().findings.at(0).replay);
  Expect(0, "/usr/bin/jsonschema -i harnessgen-out/report.sarif " + Tool("sarif-schema.json"));
}

INSTANTIATE_TEST_SUITE_P(Checks, Shards, testing::Values("cover", "ct", "fp", "deps"),
                         [](const auto& info) { return info.param; });

TEST_F(Project, MergeKeepsTestsThatBuildAndAMinimalCorpus) {
  Expect(0, "harnessgen cover -f kind_of_triangle --shard 1/2 -o deep/down/1");
  EXPECT_THAT(Expect(0, "harnessgen cover -f kind_of_triangle --shard 2/2 -o deep/down/2"),
              HasSubstr("Nothing to check"));
  Expect(0, "harnessgen merge deep/down/* -o 'all of it' && rm -r deep");
  const Json target = ReadReport("all of it").targets.at(0).extra;
  EXPECT_EQ(Expect(0, "find 'all of it/corpus' -mindepth 3 | wc -l"), target["tests"].dump() + '\n');
  Expect(0, fmt::format("cc {} -o test && ./test", ShellQuote(target["test_file"].get<std::string>())));
  Expect(0, target["test_build"]);
}

TEST_F(Project, MergeNamesWhatIsMissingAndRefusesWhatDoesNotBelong) {
  Write("Makefile", "out: first.dat\n\tcp first.dat out\nclean:\n\trm -f out\n");
  Expect(0, "harnessgen deps --shard 1/3 -o s1 && harnessgen deps --shard 3/3 -o s3");
  EXPECT_THAT(Expect(2, "harnessgen merge s1 s3"), HasSubstr("shard 2/3: it is missing"));
  EXPECT_THAT(Expect(2, "harnessgen deps --shard 2/3 -o s2 --seed 2 && harnessgen merge s?"),
              HasSubstr("different options"));
  Expect(0, "harnessgen deps --shard 2/3 -o s2 && harnessgen merge s?");
  // The report of an earlier run must not stand in for one that failed.
  Expect(2, "harnessgen deps --shard 2/3 -o s2 -- false");
  EXPECT_THAT(Expect(2, "harnessgen merge s?"), HasSubstr("s2: its run did not finish"));
  EXPECT_THAT(Expect(2, "harnessgen merge s1 s3 -o s1"), HasSubstr("one of the folders"));
}

}  // namespace
}  // namespace harnessgen
