// fp's commands as a user runs them: options and their errors, replays, emitted harnesses and finished programs.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/e2e/workspace.h"

namespace harnessgen {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr char kProduct[] = "int above(double a, double b, double c) {\n  return a * b + c > 3;\n}\n";

class Fp : public testing::Test, public Workspace {
 protected:
  Fp() { Write("product.c", kProduct); }

  Exit Check(const std::string& arguments) const { return Shell("harnessgen fp --budget 2000x " + arguments); }

  std::vector<std::string> Findings() const {
    std::vector<std::string> findings;
    for (const Finding& x : ReadReport().findings) findings.push_back(fmt::format("{}:{} {}", x.file, x.line, x.rule));
    return findings;
  }

  // One of the worked examples, as the programs `first` and `second`.
  void BuildExample(const std::string& name, const std::string& first, const std::string& second) const {
    const std::string source = ShellJoin({SourceRoot() / "specs/fp" / name});
    ASSERT_TRUE(Shell(fmt::format("gcc {0} {1} -o first && gcc {0} {2} -o second", source, first, second)).ok());
  }
};

TEST_F(Fp, NamesTheCauseOfABadRequest) {
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--build gcc", "two builds"},
           {"--build gcc --build no-such-cc", "no compiler named no-such-cc"},
           {"--build gcc --build 'gcc -mno-such-flag'", "-mno-such-flag"},
           {"--build gcc --build 'gcc -m32'", "x86-64"},
           {"--build clang-22 --pair x87", "only gcc"},
           {"--range 5:1", "is empty"},
           {"--pair x87 --range d=1:2", "named d"},
           {"--pair x87 --start 1,2", "has 2 values"},
           {"--pair x87 --start 1,2,x", "'x' is not a finite number"},
           {"--pair x87 --start 1,2,1e9", "outside the range"}}) {
    const Exit exit = Check("product.c " + arguments);
    EXPECT_EQ(exit.status, 2) << arguments;
    EXPECT_THAT(exit.err, HasSubstr(cause));
  }
}

TEST_F(Fp, ReplayPassesOnceTheSourceIsFixed) {
  ASSERT_EQ(Check("product.c --pair optimization").status, 1);
  const std::string replay = ReadReport().findings.at(0).replay;
  EXPECT_EQ(Shell(replay).status, 1);
  Write("product.c",
        "int above(double a, double b, double c) {\n  volatile double p = a * b;\n  return p + c > 3;\n}\n");
  EXPECT_EQ(Shell(replay).status, 0);
}

TEST_F(Fp, ReplayThatComparesNothingDoesNotPass) {
  ASSERT_EQ(Check("product.c --pair precision").status, 1);
  Write("product.c",
        "int above(double a, double b, double c) {\n  *(volatile int*)0 = 1;\n  return a * b + c > 3;\n}\n");
  const Exit exit = Shell(ReadReport().findings.at(0).replay);
  EXPECT_EQ(exit.status, 2);
  EXPECT_THAT(exit.err, HasSubstr("both crash"));
}

TEST_F(Fp, AFlipWhoseEffectCannotBeReadIsNotCalledHarmless) {
  Write("unseen.c", R"(#include <stdlib.h>
#include <unistd.h>
void counts(double a, double b) { static volatile int count; if (a * b > 3) ++count; }
void acts(double a, double b) { if (a * b > 3) unlink("stale"); }
void* hides(double a, double b) { int* p = malloc(sizeof *p); *p = a * b > 3; return p; }
struct big { int cells[2000]; } fills(double a, double b) { return (struct big){{a * b > 3}}; }
)");
  const Exit exit = Check("unseen.c --pair precision");
  EXPECT_EQ(exit.status, 2);
  EXPECT_THAT(exit.out, testing::Not(HasSubstr("no more than rounding")));
  for (const TargetResult& target : ReadReport().targets)
    EXPECT_THAT(target.problem, HasSubstr("not all")) << target.name;
}

TEST_F(Fp, GivesTheSameInputForAnOddFileAndTheSameSeed) {
  ASSERT_EQ(Check("product.c --pair precision -o clean").status, 1);
  Write("é \"x/a b.c", "\xEF\xBB\xBFint above(double a, double b, double c) {\r\n\treturn a * b + c > 3;\r\n}\r\n");
  ASSERT_EQ(Check("'é \"x/a b.c' --pair precision").status, 1);
  EXPECT_THAT(Findings(), ElementsAre("é \"x/a b.c:2 fp/branch"));
  EXPECT_EQ(ReadReport().findings[0].extra["hex"], ReadReport("clean").findings.at(0).extra["hex"]);
}

TEST_F(Fp, CompilesOnlyTheSourcesThatATargetNeeds) {
  Write("main.c", "extern const double mark;\nint past(double a, double b) { return a * b > mark; }\n");
  Write("mark.c", "const double mark = 3;\nint unrelated(void) { return 0; }\n");
  ASSERT_EQ(Check("product.c main.c mark.c -f above --pair precision").status, 1);
  EXPECT_FALSE(Shell("grep mark.c harnessgen-out/findings/*/show.sh").ok());
  Check("product.c main.c mark.c -f past --pair precision");
  EXPECT_THAT(Findings(), ElementsAre("main.c:2 fp/branch"));
}

TEST_F(Fp, FindsAFlipThatOnlyLinkTimeOptimisationMakes) {
  Write("times.c", "double times(double a, double b) { return a * b; }\n");
  Write("sum.c",
        "double times(double, double);\nint above(double a, double b, double c) { return times(a, b) + c > 3; }\n");
  Check("sum.c times.c -f above --build 'gcc -O2 -mfma' --build 'gcc -O2 -mfma -flto'");
  EXPECT_THAT(Findings(), ElementsAre("sum.c:2 fp/branch"));
}

TEST_F(Fp, AFunctionThatNeverReturnsIsNoCleanResult) {
  Write("dies.c", "int dies(double a) { __builtin_trap(); return a > 1; }\n");
  EXPECT_EQ(Check("dies.c --pair precision").status, 2);
}

TEST_F(Fp, AFlipIsACrashInAnEmittedHarness) {
  ASSERT_TRUE(Shell("harnessgen emit fp product.c --pair precision -o .").ok());
  const Exit fuzzer = Shell("cd above_precision && ./libfuzzer -seed=1 -runs=2000 corpus");
  EXPECT_FALSE(fuzzer.ok());
  EXPECT_THAT(fuzzer.err, HasSubstr("ASSERTION FAILED: the builds decide `a * b + c > 3` at product.c:2"));
  EXPECT_THAT(Shell("cd above_precision && ./afl artifacts/crash-*").err, HasSubstr("ASSERTION FAILED"));
}

TEST_F(Fp, TellsTrueFlipsOfProgramsFromTheRoundingOfTheirInput) {
  BuildExample("quadratic.c", "-DTYPE=float", "-DTYPE=double");
  ASSERT_EQ(Shell("harnessgen fp first second --start 0.5,0.125,0.0078125 --budget 200x").status, 1);
  EXPECT_THAT(Findings(), ElementsAre(":0 fp/branch", ":0 fp/input-rounding"));
  const Finding flip = ReadReport().findings[0];
  EXPECT_EQ(Shell(flip.replay).status, 1);
  for (const Json& one : flip.extra["cases"]) {
    for (const Json& word : one["arguments"])
      EXPECT_EQ(std::stof(word.get<std::string>()), std::stod(word.get<std::string>()));
  }
}

TEST_F(Fp, ComparesWhatProgramsPrint) {
  BuildExample("hello.c", "-DTYPE=float", "-DTYPE=double");
  EXPECT_THAT(Shell("harnessgen fp first second --start 0.5,1.0 --budget 10x").out, HasSubstr("prints \"hello\""));
}

TEST_F(Fp, TellsASmallJumpOfProgramsFromLostDigits) {
  Write("step.c", R"(#include <stdio.h>
#include <stdlib.h>
int main(int count, char** words) {
  if (count != 4) return puts("usage: step A B C"), 0;
  const TYPE gap = (TYPE)atof(words[1]) * (TYPE)atof(words[2]) - (TYPE)atof(words[3]);
  printf("%g\n", gap + (gap < 0 ? 0 : STEP));
}
)");
  const auto compare = [&](const std::string& step, const std::string& options) {
    return Shell(fmt::format("gcc step.c -DTYPE=float -DSTEP={0} -o first && gcc step.c -DTYPE=double -DSTEP={0} -o "
                             "second && harnessgen fp first second --budget 100x {1}",
                             step, options))
        .status;
  };
  EXPECT_EQ(compare("0.002", "--start 0.1,0.3,0.03"), 1);
  EXPECT_EQ(compare("0", "--start 0.1,0.3,0.03"), 0);
  EXPECT_EQ(compare("0.002", "--start 0.1,0.3,0.04 --range 1=0.09:0.11 --range 2=0.29:0.31 --range 3=0.04:1"), 0);
  EXPECT_EQ(compare("0.002", "--start 0.1,0.3,0.03 --range 1:2"), 2);
  EXPECT_EQ(compare("0.002", "--start 0.1,0.3"), 2);
}

TEST_F(Fp, SaysThatProgramsAgree) {
  BuildExample("serialized_sum.c", "-O0", "-O3");
  const Exit exit = Shell("harnessgen fp first second --start 1.0,1.0 --budget 50x");
  EXPECT_EQ(exit.status, 0);
  EXPECT_THAT(exit.out, HasSubstr("no cases that differ"));
}

}  // namespace
}  // namespace harnessgen
