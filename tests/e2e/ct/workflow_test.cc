// ct's commands, used together as a user would.
#include <gmock/gmock.h>

#include "tests/e2e/workspace.h"

namespace harnessgen {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr char kLeaky[] = R"(volatile unsigned char table[256];
int mix(unsigned char key, unsigned char other) {
  int sum = table[key];
  sum += table[other];
  return sum;
}
)";
constexpr char kSpec[] = R"(#include "ct-fuzz.h"
int mix(unsigned char key, unsigned char other);
CT_FUZZ_SPEC(int, mix, unsigned char key, unsigned char other) {}
)";

class Ct : public testing::Test, protected Workspace {
 protected:
  Ct() {
    Write("mix.c", kLeaky);
    Write("spec.c", kSpec);
  }

  // Returns all that the command printed.
  std::string Expect(int status, const std::string& command) const {
    const Exit exit = Shell(command);
    EXPECT_EQ(exit.status, status) << command << '\n' << exit.out << exit.err;
    return exit.out + exit.err;
  }

  std::vector<std::string> Places() const {
    std::vector<std::string> places;
    for (const Finding& finding : ReadReport().findings)
      places.push_back(fmt::format("{}:{}", finding.file, finding.line));
    return places;
  }
};

TEST_F(Ct, ReplayFollowsEachFaultThroughEdits) {
  Expect(1, "harnessgen ct mix.c spec.c --build 'gcc -O1' --budget 500x");
  ASSERT_THAT(Places(), testing::ElementsAre("mix.c:3", "mix.c:4"));
  const std::vector<Finding> findings = ReadReport().findings;
  EXPECT_THAT(findings[0].extra["instructions"][0]["calls"].dump(), HasSubstr("accesses table+0x1"));
  Expect(0, R"(sed -i -e 's/table\[key\]/key/' -e '1i /* A new line. */' mix.c)");
  Expect(1, findings[1].replay);
  Expect(0, R"(sed -i 's/table\[other\]/other/' mix.c)");
  Expect(0, findings[0].replay);
}

TEST_F(Ct, ChecksAnArchiveFromTheProjectsOwnBuild) {
  Write("Makefile", "CFLAGS = -O1 -MMD\nlibmix.a: mix.o\n\tar rcs $@ $^\n");
  Expect(0, "make CC='harnessgen cc gcc' && grep -q '^mix.o: mix.c' mix.d");
  Expect(0,
         "gcc -O1 -c mix.c -o plain.o && for f in mix plain; do objcopy -O binary -j .text $f.o $f.text; done && cmp "
         "*.text");
  EXPECT_THAT(Expect(1, "harnessgen ct spec.c libmix.a --budget 500x"), HasSubstr("libmix.a(mix.o)"));
  EXPECT_THAT(Places(), testing::ElementsAre("mix.c:3", "mix.c:4"));
  EXPECT_THAT(Expect(2, "harnessgen ct spec.c plain.o --budget 500x"), HasSubstr("mix ran unobserved"));
}

TEST_F(Ct, ReadsHandwrittenAssembly) {
  fs::copy(SourceRoot() / "tests/e2e/ct/handwritten.S", path());
  Write("spec.c", R"(#include "ct-fuzz.h"
CT_FUZZ_SPEC(int, handwritten, const char* table, int key) { __ct_fuzz_ptr_len(table, 32, 32); })");
  Expect(1, "harnessgen ct spec.c handwritten.S --build gcc --budget 500x");
  ASSERT_THAT(Places(), testing::ElementsAre("handwritten.S:17", "handwritten.S:22"));
  // The assembler gives no line to an instruction that is written as bytes, so it shares the one before it.
  EXPECT_THAT(ReadReport().findings[0].extra["instructions"].dump(), HasSubstr("addb (%rdi,%rsi), %al"));
}

TEST_F(Ct, PrintsAMatrixOfLevels) {
  Write("pick.c", "unsigned pick(unsigned key, unsigned a, unsigned b) { return key & 1 ? a : b; }\n");
  EXPECT_THAT(Expect(1, "harnessgen ct pick.c -f pick --matrix --build gcc --budget 200x"),
              ContainsRegex(R"(\| pick +\| B  \.  \.  \.  \. +\|)"));
}

TEST_F(Ct, GivesTheSameResultForTheSameSeedInAnyFolder) {
  Expect(0, R"(mkdir 'a "é' && { printf '\xef\xbb\xbf'; cat mix.c spec.c; } | sed 's/$/\r/' >'a "é/mi x.c')");
  Expect(1, R"(harnessgen ct 'a "é/mi x.c' --budget 300x -o 'out "é')");
  Expect(1, R"(harnessgen ct 'a "é/mi x.c' --budget 300x)");
  const Report first = ReadReport("out \"é"), second = ReadReport();
  EXPECT_THAT(Places(), testing::Contains("a \"é/mi x.c:3"));
  EXPECT_EQ(first.findings.at(0).details, second.findings.at(0).details);
  EXPECT_EQ(first.targets.at(0).extra["pairs"], second.targets.at(0).extra["pairs"]);
}

TEST_F(Ct, EmitsAHarnessInWhichALeakIsACrash) {
  Expect(0, "harnessgen emit ct mix.c spec.c --build 'gcc -O1'");
  const std::string run = "cd harnessgen-out/harness/ct/mix && ./libfuzzer ";
  Expect(0, run + "-runs=0");
  EXPECT_THAT(Expect(0, run + "-seed=1 -runs=2000; test $? != 0"), ContainsRegex("ASSERTION FAILED: .* at mix.c:[34]"));
  EXPECT_THAT(Expect(0, run + "artifacts/crash-*; test $? != 0"), HasSubstr("ASSERTION FAILED"));
}

TEST_F(Ct, RunsAsTheManualOfCtFuzzShows) {
  Expect(0, "ct-fuzz-afl-clang-fast mix.c -c -O2");
  Expect(0,
         "ct-fuzz spec.c --entry-point=mix --obj-file=mix.o --seed-file=in/seed --opt-level 1 --compiler-options='-DA "
         "-DB'");
  Expect(0,
         "AFL_NO_UI=1 AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 "
         "AFL_BENCH_UNTIL_CRASH=1 afl-fuzz -s 1 -E 5000 -i in -o found -- ./mix");
  EXPECT_THAT(Expect(0, "./mix found/default/crashes/id*0,sig*; test $? != 0"), HasSubstr("at mix.c:"));
}

TEST_F(Ct, IsInconclusiveOnceTheTargetsFileCannotGetProbes) {
  Expect(1, "harnessgen ct mix.c spec.c --budget 100x");
  const std::string replay = ReadReport().findings.at(0).replay;
  Write("mix.c", std::string(kLeaky) + R"(void delay(void) { __asm__("jmp .+2"); })");
  for (const std::string& command : {replay, {"harnessgen ct mix.c spec.c"}, {"harnessgen emit ct mix.c spec.c"}})
    EXPECT_THAT(Expect(2, command), HasSubstr("mix.c cannot be observed"));
}

TEST_F(Ct, AcceptsItsOwnWrapperAsTheCompiler) {
  Expect(1, "CC='harnessgen cc gcc' harnessgen ct mix.c spec.c --budget 100x");
}

TEST_F(Ct, CarriesWhatAssemblyIncludes) {
  Write("macros/load.inc", ".macro LOAD\n.if INDEXED\nmovzbl %dil, %edi\nmovb (%rsp,%rdi), %al\n.endif\n.endm\n");
  Write("mix.s", ".include \"load.inc\"\n.globl mix\n.type mix, @function\nmix: LOAD\nret\n");
  Expect(0, "harnessgen cc gcc -Imacros -Wa,--defsym,INDEXED=1 -c mix.s && rm -r macros");
  EXPECT_THAT(Expect(1, "harnessgen ct spec.c mix.o --budget 100x"), HasSubstr("ct/address"));
}

TEST_F(Ct, LeavesTheSideFilesThatTheCompilerWould) {
  Write("main.c", "int main(void) { return 0; }\n");
  for (const char* build : {"gcc -c -o sub/x.o", "gcc -o sub/x", "clang-22 -c -o sub/x.o"}) {
    const auto files = [&](const char* wrapper) {
      return Expect(0, fmt::format("rm -rf in && mkdir -p in/sub && cd in && {} {} ../main.c -g --coverage "
                                   "-fstack-usage -gsplit-dwarf -Werror && find . -type f | sort",
                                   wrapper, build));
    };
    EXPECT_EQ(files("harnessgen cc"), files(""));
  }
}

TEST_F(Ct, NamesWhatIsWrongWithABuild) {
  EXPECT_THAT(Expect(2, "harnessgen ct mix.c spec.c --build 'no-such-cc -O2'"), HasSubstr("no program no-such-cc"));
  EXPECT_THAT(Expect(2, "harnessgen ct mix.c spec.c --build 'gcc -flto'"), HasSubstr("-flto"));
  EXPECT_THAT(Expect(2, "harnessgen ct mix.c"), HasSubstr("no function has a spec"));
}

}  // namespace
}  // namespace harnessgen
