// Runs the emitted Dockerfile's command and build.sh with OSS-Fuzz's variables, and holds the binaries to its checks.
#include "harnessgen/toolchain/installation.h"
#include "tests/e2e/ci/project.h"

namespace harnessgen {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class OssFuzz : public Project {
 protected:
  std::string Build(int status, const std::string& engine) const {
    const bool afl = engine == "afl";
    const std::string flags = fmt::format(
        "-O1 -fno-omit-frame-pointer -gline-tables-only -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION -fsanitize=address "
        "-fsanitize-address-use-after-scope{}",
        afl ? "" : " -fsanitize=fuzzer-no-link");
    const std::string folder = service_.path();
    return Expect(
        status,
        fmt::format(
            "cd {0}/src/project && rm -rf {0}/out && mkdir -p {0}/out {0}/work && {1} bash -eux ../build.sh",
            ShellQuote(folder),
            ShellJoin(
                {"env", "SRC=" + folder + "/src", "OUT=" + folder + "/out", "WORK=" + folder + "/work",
                 fmt::format("PATH={}:/usr/bin:/bin", LlvmProgram("").string()), "SANITIZER=address",
                 "FUZZING_ENGINE=" + engine, "ARCHITECTURE=x86_64", "CFLAGS=" + flags, "CXXFLAGS=" + flags,
                 afl ? "CC=afl-clang-fast" : "CC=clang", afl ? "CXX=afl-clang-fast++" : "CXX=clang++",
                 afl ? "LIB_FUZZING_ENGINE=/usr/lib/afl/libAFLDriver.a" : "LIB_FUZZING_ENGINE=-fsanitize=fuzzer"})));
  }

  // The binaries run from another folder than they were built in.
  std::string Fuzz(int status, const std::string& command) const {
    return Expect(status,
                  fmt::format("cd {} && {{ [ ! -e out ] || {{ rm -rf moved && mv out moved; }}; }} && cd moved && "
                              "ASAN_OPTIONS=detect_leaks=1:quarantine_size_mb=10:detect_stack_use_after_return=1:"
                              "handle_abort=1:symbolize=0:"
                              "abort_on_error=0 {}",
                              ShellQuote(service_.path().string()), command));
  }

  ScratchFolder service_;
};

TEST_F(OssFuzz, BuildsForBothEnginesAndFollowsTheSources) {
  Expect(0,
         "mkdir project generated && mv *.c *.yaml project && cd project && echo '#define LIMIT 0' > "
         "../generated/config.h && "
         "sed -i '1i #include \"config.h\"' shapes.c && sed -i 's/count <= 0/count <= LIMIT/' shapes.c && git init -q "
         "&& git add . && "
         "git remote add origin https://me:token@example.org/team/project.git && "
         "harnessgen emit cover --oss-fuzz -f average -f 'kind*' -- -I../generated && "
         "harnessgen emit ct --oss-fuzz --build 'gcc -O2' && harnessgen emit fp --oss-fuzz -f root_count && "
         "mv harnessgen-out/oss-fuzz .clusterfuzzlite && rm -r ../generated harnessgen-out");
  EXPECT_THAT(Read("project/.clusterfuzzlite/project.yaml"),
              AllOf(HasSubstr("main_repo: \"https://example.org/team/project.git\""), Not(HasSubstr("token"))));
  Expect(
      0,
      fmt::format(
          R"(shellcheck project/.clusterfuzzlite/build.sh && export SRC={}/src && mkdir $SRC && mv project $SRC/.context && )"
          R"(sed -n '/^RUN/,/[^\\]$/{{s/^RUN//;p}}' $SRC/.context/.clusterfuzzlite/Dockerfile | sh -e)",
          ShellQuote(service_.path().string())));

  Build(0, "libfuzzer");
  for (const std::string name : {"cover_kind_of_triangle", "ct_pick", "fp_root_count_precision"}) {
    EXPECT_THAT(
        Fuzz(0,
             fmt::format("./{0} -seed=1337 -runs=4 -dict={0}.dict && unzip -tq {0}_seed_corpus.zip && cat {0}.options",
                         name)),
        AllOf(HasSubstr("Done 4 runs"), HasSubstr("max_len = ")));
  }
  Fuzz(0, R"sh(test "$(objdump -dC cover_average | grep -cE 'call +[0-9a-f]+ <__asan')" -ge 1000)sh");
  EXPECT_THAT(Fuzz(1, "./cover_average -seed=1 -runs=20000"), HasSubstr("FPE"));
  EXPECT_THAT(Fuzz(1, "./ct_equal -seed=1 -runs=20000"), HasSubstr("ASSERTION FAILED: a secret decides"));
  EXPECT_THAT(Fuzz(1, "./fp_root_count_precision -seed=1 -runs=20000"),
              HasSubstr("ASSERTION FAILED: the builds decide"));
  Fuzz(0, "./ct_pick -seed=1 -runs=5000 && ./cover_kind_of_triangle -seed=1 -runs=5000");

  // A later commit brings a fault, which the copy with probes does not have.
  const std::string project = ShellQuote(service_.path().string()) + "/src/project";
  Expect(0, "sed -i 's/if (a < 0) return 9;/if (a == 40961) __builtin_trap();/' " + project + "/shapes.c");
  Build(0, "libfuzzer");
  EXPECT_THAT(Fuzz(1, "./cover_kind_of_triangle -seed=1 -runs=200000"), HasSubstr("Sanitizer: ILL"));

  Build(0, "afl");
  for (const std::string name : {"cover_average", "ct_pick"}) {
    EXPECT_THAT(Fuzz(0, fmt::format("ASAN_OPTIONS=abort_on_error=1:symbolize=0 AFL_NO_UI=1 AFL_SKIP_CPUFREQ=1 "
                                    "AFL_NO_AFFINITY=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 "
                                    "sh -c 'mkdir -p in && echo input > in/input && afl-fuzz -t 5000+ -E 300 -i in -o "
                                    "{0}.out -x {0}.dict -- ./{0}'",
                                    name)),
                HasSubstr("All set and ready to roll"));
  }

  Expect(0, "echo >> " + project + "/secrets.c");
  EXPECT_THAT(Build(1, "libfuzzer"), HasSubstr("Run harnessgen emit ct --oss-fuzz again"));
}

}  // namespace
}  // namespace harnessgen
