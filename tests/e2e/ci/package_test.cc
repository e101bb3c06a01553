#include "tests/e2e/ci/project.h"

namespace harnessgen {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class Package : public Project {
 protected:
  // Runs a command as a user of the installed tree would, with the checkout and the build folder hidden.
  std::string Installed(int status, const std::string& command) const {
    const std::string hide = fmt::format("mount -t tmpfs none {} && mount -t tmpfs none {}",
                                         ShellQuote(BuildRoot().string()), ShellQuote(SourceRoot().string()));
    return Expect(status, fmt::format("PATH={}:$PATH unshare -rm bash -c {}", ShellQuote((prefix() / "bin").string()),
                                      ShellQuote(hide + " && " + command)));
  }

  fs::path prefix() const { return root_.path() / "usr"; }

  ScratchFolder root_;
};

TEST_F(Package, DebRunsEveryCheckByItself) {
  Expect(0, ShellJoin({"cpack", "--config", BuildRoot() / "CPackConfig.cmake", "-B", root_.path() / "deb"}));
  const std::string deb = ShellQuote(root_.path().string()) + "/deb/*.deb";
  EXPECT_THAT(Expect(0, "dpkg-deb -f " + deb + " Depends"),
              AllOf(HasSubstr("libclang-cpp"), HasSubstr("libclang-rt-"), HasSubstr("lld-"), HasSubstr("libre2")));
  Expect(0, fmt::format("dpkg-deb -x {} {}", deb, ShellQuote(root_.path().string())));
  for (const std::string check : {"cover -f average", "ct --build 'gcc -O2'", "fp", "deps"}) {
    Installed(1, "harnessgen " + check);
    EXPECT_THAT(ReadReport().findings.at(0).replay, testing::StartsWith("harnessgen replay"));
  }
  EXPECT_THAT(Installed(0, "MANWIDTH=200 man --warnings=all -l " + ShellQuote(prefix().string()) +
                               "/share/man/man1/harnessgen.1*"),
              AllOf(HasSubstr("harnessgen emit fp"), HasSubstr("--changed REV"), testing::Not(HasSubstr("warning"))));

  const auto completions = [&](const std::string& words) {
    return Expect(
        0,
        fmt::format(
            R"(source {}; COMP_WORDS=(harnessgen {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _harnessgen; echo "${{COMPREPLY[*]}}")",
            ShellQuote((prefix() / "share/bash-completion/completions/harnessgen").string()), words));
  };
  EXPECT_EQ(completions("me"), "merge\n");
  EXPECT_EQ(completions("emit ct --le"), "--leakage\n");
  EXPECT_EQ(completions("cover a.c --engine ''"), "libfuzzer afl\n");
  EXPECT_EQ(completions("cover sha"), "\n");
}

TEST_F(Package, CMakeFunctionAddsTests) {
  Expect(0, ShellJoin({"cmake", "--install", BuildRoot(), "--prefix", prefix()}));
  Write("my code/include/limit.h", "int limit(void);\n");
  Write("my code/limit.c", "int limit(void) { return 77; }\n");
  Write("my code/use.c",
        "#include \"limit.h\"\nint safe(int x) { return x > limit() + STEP; }\nint unsafe(int x) { return 9 / (x - "
        "limit()); }\n");
  Write("my code/CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 4.4)
    project(sample C)
    enable_testing()
    find_package(harnessgen REQUIRED)
    add_library(limit limit.c)
    target_include_directories(limit PUBLIC include)
    add_library(use use.c)
    target_compile_definitions(use PRIVATE STEP=2)
    target_link_libraries(use PRIVATE limit m harnessgen::annotations)
    harnessgen_add_test(safe cover TARGET use FUNCTIONS safe OPTIONS --budget 2000x)
    harnessgen_add_test(unsafe cover TARGET use FUNCTIONS unsafe OPTIONS --budget 2000x)
    harnessgen_add_test(build deps))");
  Installed(0, "cmake -S 'my code' -B out -G Ninja && cmake --build out");
  EXPECT_THAT(Installed(8, "ctest --test-dir out --output-on-failure"),
              AllOf(ContainsRegex(" safe [. ]+Passed"), ContainsRegex("unsafe [.*]+Failed"), HasSubstr("[cover/crash]"),
                    ContainsRegex("build [. ]+Passed")));
}

TEST_F(Package, WorkflowPassesActionlint) {
  Expect(0, Tool("actionlint") + ' ' + ShellQuote((SourceRoot() / "packaging/examples/github-actions.yml").string()));
}

}  // namespace
}  // namespace harnessgen
