// cover's commands, and AUSTIN's, as a user types them.
#include <gmock/gmock.h>

#include "tests/e2e/workspace.h"

namespace harnessgen {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr char kMagic[] = "int magic(int a, int b) {\n  if (a == 2 * b + 12345) return 1;\n  return 0;\n}\n";
constexpr char kCrash[] = "int crash(int a, double x) { return x * 3 == 4.5e9 ? 1 / (a - 424242) : 0; }\n";

class Cover : public testing::Test, protected Workspace {
 protected:
  // The output of a command that has to end with this status.
  std::string Expect(int status, const std::string& command) const {
    const Exit exit = Shell(command);
    EXPECT_EQ(exit.status, status) << command << '\n' << exit.out << exit.err;
    return exit.out + exit.err;
  }
};

TEST_F(Cover, NamesTheCauseOfBadInput) {
  Write("magic.c", kMagic);
  Write("syntax.c", "int f(void) {\n  return 1 +;\n}\n");
  Write("missing.c", "int absent(int);\nint f(int x) { return absent(x); }\n");
  Write("type.c", "#include <stdarg.h>\nint f(int n, ...) { return n; }\n");
  Write("never.c", "int f(int x) {\n  Austin__Assume(2, x > 5, x < 3);\n  return x;\n}\n");
  EXPECT_THAT(Expect(2, "harnessgen cover syntax.c"), HasSubstr("syntax.c:2"));
  EXPECT_THAT(Expect(2, "harnessgen cover magic.c -f other"), HasSubstr("no function named other"));
  EXPECT_THAT(Expect(2, "harnessgen cover missing.c"), HasSubstr("missing symbol absent"));
  EXPECT_THAT(Expect(2, "harnessgen cover type.c -f f"), HasSubstr("variable number of arguments"));
  EXPECT_THAT(Expect(2, "harnessgen cover never.c"), HasSubstr("never.c:2"));
  EXPECT_THAT(Expect(2, "harnessgen cover magic.c --budget 12"), HasSubstr("neither a time"));
}

TEST_F(Cover, ReadsFilesAsPeopleSaveThem) {
  Write("a é/ma gic.c",
        "\xEF\xBB\xBFint magic(int a,\tint b) {\r\n\r\n  if (a == 2 * b + 12345) return 1;\r\n  return 0;\r\n}");
  EXPECT_THAT(Expect(0, "harnessgen cover 'a é/ma gic.c' -o 'o u t'"), HasSubstr("2 of 2 branch outcomes"));
  Expect(0, "cc 'o u t/tests/magic_test.c' -o test && ./test");
}

TEST_F(Cover, RepeatsItselfWithASeedAndResumesFromItsCorpus) {
  Write("magic.c", kMagic);
  Expect(0, "for o in a b; do harnessgen cover magic.c -o $o --seed 7 --budget 2000x; done; diff -r a/corpus b/corpus");
  EXPECT_THAT(Expect(0, "harnessgen cover magic.c -o a --budget 4x --strategy random"), HasSubstr("2 of 2"));
  Write("magic.c", "int magic(double a) { return a > 1 ? 1 : 0; }\n");
  EXPECT_THAT(Expect(0, "harnessgen cover magic.c -o a"), HasSubstr("changed shape"));
  Expect(0, "diff -r b/corpus/magic/*/ a/corpus/magic/$(basename b/corpus/magic/*/)");
}

TEST_F(Cover, WritesItsReportAfterAnInterrupt) {
  Write("loop.c", "int loop(const char *s) { int n = 0; while (*s) n += *s++; return n; }\n");
  Expect(0,
         "harnessgen cover loop.c --budget 1h & until ls harnessgen-out/corpus/loop/*/* 2>/dev/null; do sleep 0.05; "
         "done; kill -TERM $!; wait $!");
  EXPECT_GT(ReadReport().targets.at(0).executions, 0);
  EXPECT_EQ(ReadReport().extra["interrupted"], true);
}

TEST_F(Cover, ConfinesItsTargets) {
  Write("precious", "text");
  Write("rude.c", fmt::format(R"(#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>
int rude(void) {{
  if (fopen("{0}", "w") || remove("{0}") == 0 || kill(getppid(), 0) == 0 || socket(AF_UNIX, SOCK_STREAM, 0) >= 0) return 1;
  return fopen("scratch", "w") ? 2 : 3;
}}
void noisy(char x) {{
  if (x == 'f') fork();
  if (x == 'o') printf("%9000d", getchar());
  if (x == 'c') close(0), close(1), close(2);
}})",
                              (path() / "precious").string()));
  const std::string output = Expect(0, "harnessgen cover rude.c --budget 1500x");
  EXPECT_THAT(output, HasSubstr("rude: 5 of 10"));
  EXPECT_THAT(output, HasSubstr("noisy: 6 of 6"));
  EXPECT_EQ(Read("precious"), "text");
}

TEST_F(Cover, EmitsHarnessesThatRunAlone) {
  Write("crash.c", kCrash);
  EXPECT_THAT(Expect(0, "harnessgen emit cover crash.c"), HasSubstr("./libfuzzer -dict=dictionary"));
  const std::string enter = "cd harnessgen-out/harness/cover/crash && ";
  Expect(0, enter + "! ./libfuzzer -dict=dictionary -seed=1 -runs=20000 corpus");
  EXPECT_THAT(Expect(0, enter + "harnessgen show artifacts/*"), HasSubstr("a = 424242, x = 1500000000"));
  Expect(0, enter +
                "AFL_NO_UI=1 AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 "
                "AFL_BENCH_UNTIL_CRASH=1 "
                "AFL_CUSTOM_MUTATOR_LIBRARY=./mutator.so afl-fuzz -s 1 -E 50000 -t 5000 -i corpus -o afl-out -x "
                "dictionary -- ./afl");
  EXPECT_THAT(Expect(0, enter + "harnessgen show afl-out/default/crashes/id*"), HasSubstr("a = 424242"));
}

TEST_F(Cover, EmittedHarnessesSaveWhatASanitizerReports) {
  Write("wild.c", R"(#include <string.h>
int own(unsigned char at) { char *table = strdup("abc"); return table[at == 77 ? 5 : 0]; }
int library(const char *text) { char copy[8]; return strlen(strcpy(copy, text)); })");
  Expect(0, "harnessgen emit cover wild.c");
  for (const std::string name : {"own", "library"}) {
    const std::string enter = "cd harnessgen-out/harness/cover/" + name + " && ";
    EXPECT_THAT(Expect(0, enter + "! ./libfuzzer -seed=1 -runs=20000 corpus"), HasSubstr("buffer-overflow"));
    Expect(0, enter + "test -s artifacts/* && ! ./libfuzzer artifacts/*");
  }
}

TEST_F(Cover, SearchesOnPastOverflowsInTheLibrary) {
  Write("copy.c", R"(#include <string.h>
int copy(const char *text, int key) {
  char kept[2];
  strcpy(kept, text);
  return key * 3 == 99999 ? (kept[0] == 'q' ? 1 : 2) : 0;
})");
  EXPECT_THAT(Expect(1, "harnessgen cover copy.c --budget 3000x"), HasSubstr("4 of 4 branch outcomes, "));
  EXPECT_EQ(ReadReport().targets.at(0).executions, 3000);
}

TEST_F(Cover, ReplaysInAnotherCheckout) {
  Write("a/crash.c", kCrash);
  Expect(1, "cd a && harnessgen cover $PWD/crash.c --budget 5000x");
  Expect(1,
         "mv a b && cd b && harnessgen show harnessgen-out/findings/* && harnessgen replay harnessgen-out/findings/*/");
  Expect(0, "cp -r b a && cd b && sed -i 's|1 / (a|(a|' crash.c && harnessgen replay harnessgen-out/findings/*/");
}

TEST_F(Cover, PrintsCommandsThatBuildItsTests) {
  Write("main.c", "int half(int);\nint main(void) { return half(2); }\n");
  Write("half.c",
        "int absent(void);\nint test_number;\nint odd(int);\nint stray(void) { return absent(); }\n"
        "int half(int new) { return odd(new) ? 0 : new / 2; }\n");
  Write("old.c", "int old(int x) { Austin__Assume(1, x > 0); return x; }\n");
  Write("odd.cpp", "#include <string>\nextern \"C\" int odd(int x) { return std::to_string(x).back() % 2; }\n");
  for (const std::string option : {"-f half -f odd", "-f half --gtest"}) {
    Expect(0, "harnessgen cover *.c odd.cpp --budget 300x " + option);
    for (const TargetResult& target : ReadReport().targets)
      Expect(0, target.extra.value("test_build", "") + " && ./a.out");
  }
}

TEST_F(Cover, LeavesTheUsersOwnTestsAlone) {
  Write("magic.c", kMagic);
  Write("tests/magic_test.c", "mine");
  EXPECT_THAT(Expect(2, "harnessgen cover magic.c -o ."), HasSubstr("harnessgen did not write it"));
  EXPECT_EQ(Read("tests/magic_test.c"), "mine");
}

TEST_F(Cover, PutsSeveralEnginesOnOneTarget) {
  Write("magic.c", kMagic);
  for (const std::string engine : {"libfuzzer", "afl"}) {
    EXPECT_THAT(Expect(0, fmt::format("harnessgen cover magic.c -j 2 --budget 1h --engine {0} -o {0}", engine)),
                HasSubstr("2 of 2"));
  }
}

TEST_F(Cover, ReadsTheFlagsThatBuildToolsWrite) {
  Write("a.c", "int f(int x) { int zero[] = INIT; return x == ONE + K + sizeof TEXT ? 1 : zero[0]; }\n");
  Write("pch.h", "#define ONE 1\n");
  Write("more", "'-DTEXT=\"$a *\"'");
  const Json entry = {{"directory", path()},
                      {"file", "a.c"},
                      {"command",
                       "cc -DINIT={0} --param ssp-buffer-size=4 -DK=1 @more -Xclang -include-pch -Xclang pch.h.pch "
                       "-Xclang -include -Xclang pch.h -c a.c"}};
  Write("compile_commands.json", Json::array({entry}).dump());
  EXPECT_THAT(Expect(0, "harnessgen cover -p ."), Not(HasSubstr("note")));
  EXPECT_THAT(Read("harnessgen-out/tests/f_test.c"), HasSubstr("f(7)"));
}

TEST_F(Cover, TakesAWholeProjectFromItsDatabase) {
  Write("include/list.h",
        "struct list;\nstruct list *list_new(int);\nint list_size(const struct list *);\nvoid list_free(struct list "
        "*);\n");
  Write("list.c", R"(#include <stdlib.h>
#include "list.h"
struct list { int size; };
struct list *list_new(int size) { struct list *list = malloc(sizeof *list); list->size = size; return list; }
int list_size(const struct list *list) { return list->size; }
void list_free(struct list *list) { free(list); })");
  Write("use.c", "#include \"list.h\"\nint full(struct list *list) { return list_size(list) == LIMIT ? 1 : 0; }\n");
  Write("tool.c", "int list_size(void) { return 0; }\nint main(void) { return list_size(); }\n");
  Write("broken.c", "int f(void) { int nested(void) { return 1; } return nested(); }\n");
  Json database = Json::array();
  for (const std::string file : {"tool.c", "broken.c", "use.c", "list.c"})
    database.push_back(
        {{"directory", path()}, {"file", file}, {"command", "gcc -Iinclude -DLIMIT=5150 -fconserve-stack -c " + file}});
  Write("build/compile_commands.json", database.dump());
  const std::string all = Expect(0, "harnessgen cover -p build --total 1s");
  EXPECT_THAT(all, HasSubstr("list  made by list_new"));
  EXPECT_THAT(all, HasSubstr("broken.c does not compile"));
  const std::string one = Expect(0, "harnessgen cover -p build use.c --budget 2000x");
  EXPECT_THAT(one, HasSubstr("2 of 2 branch outcomes in 1 function"));
  EXPECT_THAT(one, Not(HasSubstr("note")));
}

TEST_F(Cover, FollowsAustinsSteps) {
  Write("a.c",
        "static int calls;\nint twice(int);\nint fut(int a) {\n  Austin__Assume(1, a > 0);\n  if (calls++) return "
        "*(int *)0;\n  return twice(a) == 86420 ? 1 : 0;\n}\n");
  Write("b.c",
        "#include <stdlib.h>\nstatic int calls;\nint twice(int a) { if (a == 9) exit(1); free(malloc(1)); return 2u * "
        "a + calls; }\n");
  Write("austin.inp",
        "\xEF\xBB\xBF# Settings\r\ntdgCriterion = branch\r\n\r\ntdgSearchMethod=chc # or hc\r\nlogLevel = "
        "debug\r\nlogToScreen = TRUE\r\n"
        "logToFile = true\r\nlogCsvResults = false\r\nlogTestCases = true\r\naustinLib = lib\r\naustinOut = my "
        "results\r\n");
  Expect(0, "austin -i -fut fut -conf austin.inp '*.c' && gcc -c austin_instrumented.c");
  Expect(0, "g++ -o sut.exe austin_instrumented.o -L" + ShellQuote((BuildRoot() / "lib/harnessgen").string()) +
                " -lAustinLib -ldl -lm");
  EXPECT_THAT(Expect(0, "AustinINP=austin.inp austin -sut sut.exe -maxEvals 3000"), HasSubstr("fut: 3 of 4"));
  EXPECT_THAT(Read("my results/austin.log"), HasSubstr("3,000 executions"));
  Expect(0, "test -e 'my results/tests/fut_test.c' && test ! -e 'my results/coverage.csv'");
  Write("b.c", "int twice(int a) { return a; }\n");
  EXPECT_THAT(Expect(2, "austin -sut sut.exe -conf austin.inp"), HasSubstr("have changed"));

  Write("suite/deep/magic.c", kMagic);
  EXPECT_THAT(Expect(0, "testRunner -conf austin.inp -tests suite"), HasSubstr("magic: 2 of 2"));
  Write("austin.inp", "\ntdgSearchMethod = genetic\n");
  EXPECT_THAT(Expect(2, "testRunner -conf austin.inp -tests suite"), HasSubstr("austin.inp:2: tdgSearchMethod"));
}

TEST_F(Cover, RunsTheReadmesFirstExample) {
  EXPECT_THAT(Expect(0, "harnessgen cover " + ShellQuote((SourceRoot() / "specs/cover/calendar.c").string())),
              HasSubstr("36 of 36"));
  EXPECT_THAT(Expect(0, "harnessgen doctor"), Not(HasSubstr("missing")));
}

}  // namespace
}  // namespace harnessgen
