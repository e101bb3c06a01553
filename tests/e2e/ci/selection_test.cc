// Which targets a run takes: from the configuration file, and from --changed.
#include "harnessgen/campaign/selection.h"

#include "harnessgen/frontend/frontend.h"
#include "tests/e2e/ci/project.h"

namespace harnessgen {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Config = Project;

TEST_F(Config, GivesWhatTheCommandLineDoesNot) {
  Write("other.c", "int other(int x) { return x > LIMIT; }\n");
  Write("ci.yaml",
        "\xef\xbb\xbfoutput: 'my, out'\r\nbudget: 1x\r\ncover:\r\n  files: 'sha*.c'\r\n  function: [kind_*]  # A "
        "pattern.\r\n  budget: 7x\r\n  flags: -DLIMIT=3\r\n  gtest: true\r\n");
  Expect(0, "harnessgen cover --config ci.yaml");
  const TargetResult target = ReadReport("my, out").targets.at(0);
  EXPECT_EQ(target.name, "kind_of_triangle");
  EXPECT_EQ(target.executions, 7U);
  EXPECT_THAT(Read(target.extra["test_file"].get<std::string>()), HasSubstr("gtest"));
  Expect(0, "harnessgen cover --config ci.yaml other.c -o own --budget 2x");
  EXPECT_EQ(ReadReport("own").targets.at(0).name, "other");
}

TEST_F(Config, NamesEachMistakeAndItsLine) {
  for (const auto& [text, error] :
       std::map<std::string, std::string>{{"cover:\n  budgit: 1s\n", ":2: budgit is no option of cover"},
                                          {"deps:\n  pair: x87\n", ":2: pair is no option of deps"},
                                          {"covr:\n  budget: 1s\n", ":1: covr is no option of any check"},
                                          {"\nengine: honggfuzz\n", ":2: --engine"},
                                          {"seed: [1, 2]\n", ":1: seed takes one value"},
                                          {"seed: 1\nseed: 2\n", ":2: seed is given twice"},
                                          {"files: '*.cc'\n", ":1: no file matches *.cc"},
                                          {"format: 2\n", ":1: this harnessgen reads format 1"},
                                          {"cover: [\n", ":2: "},
                                          {"- cover\n", ":1: expected lines"}}) {
    Write("harnessgen.yaml", text);
    EXPECT_THAT(Expect(2, "harnessgen cover"), HasSubstr("harnessgen.yaml" + error));
  }
}

class Changed : public Project {
 protected:
  Changed() {
    Write("a.h", "#define LIMIT 3\n");
    Write("a.c",
          "#include \"a.h\"\nextern const int table[];\nint helper(int);\n\nint capped(int x) {\n  return x > "
          "LIMIT;\n}\n\nint caller(int x) {\n  return helper(x) + 1;\n}\n\nint lookup(int x) {\n  return table[x & "
          "1];\n}\n");
    Write("b.c",
          "const int table[] = {1, 2};\n\nint helper(int x) {\n  x++;\n  return x * 5;\n}\n\nint handler(int x) {\n  "
          "return x - 7;\n}\n");
    Write("c.c",
          "int handler(int);\nstatic int (*const handlers[])(int) = {handler};\n\nint dispatch(int x) {\n  return "
          "handlers[0](x);\n}\n");
    Commit();
  }

  std::vector<std::string> After(const std::string& edit) const {
    Expect(0, "git checkout -q . && " + edit);
    const fs::path before = fs::current_path();
    fs::current_path(path());
    const campaign::Options options{.files = {"a.c", "b.c", "c.c"}, .changed = "HEAD"};
    const Inputs inputs = options.inputs();
    const Program program = frontend::Analyze(inputs.sources);
    const std::vector<Spec> specs = Lower(program, {}, {.handles = true});
    std::vector<std::string> names;
    for (const size_t index : campaign::Affected(options, inputs, program, specs)) names.push_back(specs[index].name);
    fs::current_path(before);
    return names;
  }
};

TEST_F(Changed, TakesWhatAnEditCanAffect) {
  EXPECT_THAT(After("sed -i 's/x \\* 5/x * 6/' b.c"), ElementsAre("caller", "helper"));
  EXPECT_THAT(After("sed -i '/x++/d' b.c"), ElementsAre("caller", "helper"));
  EXPECT_THAT(After("sed -i 's/3/4/' a.h"), ElementsAre("capped", "caller", "lookup"));
  EXPECT_THAT(After("sed -i 's/x - 7/x - 8/' b.c"), ElementsAre("handler", "dispatch"));
  EXPECT_THAT(After("sed -i 's/{1, 2}/{1, 3}/' b.c"), testing::Contains("lookup"));
  EXPECT_THAT(After("printf '\\n// New.\\nint fresh(int x) { return x; }\\n' >> a.c"), ElementsAre("fresh"));
  EXPECT_THAT(After("sed -i -e '1i /* A comment. */' -e 's/$/\\r/' a.c && touch b.c && echo >> shapes.c"), IsEmpty());
  EXPECT_THAT(After("echo >> Makefile"), testing::SizeIs(6));
}

TEST_F(Changed, TakesTheUsersOfAHandleWhoseConstructorChanged) {
  Write("c.c",
        "#include <stdlib.h>\nstruct ring { int *slots; };\nstruct ring *ring_new(void) {\n  struct ring *r = "
        "malloc(8);\n"
        "  r->slots = calloc(4, 4);\n  return r;\n}\nvoid ring_free(struct ring *r) {\n  free(r);\n}\n"
        "int ring_last(const struct ring *r) {\n  return r->slots[3];\n}\n");
  Expect(0, "git -c user.name=a -c user.email=a@example.org commit -qam ring");
  EXPECT_THAT(After("sed -i 's/calloc(4/calloc(2/' c.c"), testing::Contains("ring_last"));
}

TEST_F(Changed, EndsCleanlyWithNothingToCheckButNotWithABadRevision) {
  for (const std::string check : {"cover", "ct", "fp"}) {
    EXPECT_THAT(Expect(0, "harnessgen " + check + " --changed HEAD"), HasSubstr("Nothing to check"));
  }
  EXPECT_THAT(Expect(2, "harnessgen cover --changed nowhere"), HasSubstr("--changed nowhere"));
}

TEST_F(Changed, NarrowsABuildToTheRecipesThatItReaches) {
  Expect(0, "harnessgen deps --changed HEAD");
  Expect(1, "echo more >> third.dat && harnessgen deps --changed HEAD");
  EXPECT_EQ(ReadReport().findings.size(), 1U);
  Expect(1, "echo more >> first.dat && harnessgen deps --changed HEAD");
  EXPECT_EQ(ReadReport().findings.size(), 2U);
}

}  // namespace
}  // namespace harnessgen
