#include "harnessgen/campaign/tools.h"

#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harnessgen/campaign/corpus.h"
#include "harnessgen/campaign/executor.h"
#include "harnessgen/campaign/harness.h"
#include "harnessgen/frontend/frontend.h"
#include "harnessgen/report/saved_finding.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::campaign {
namespace {

std::string Version(const fs::path& program, const std::string& flag = "--version") {
  const Exit exit = Run({{program, flag}}, Seconds(20));
  return exit.out.substr(0, exit.out.find('\n'));
}

// Builds a harness for the engine, and runs an input in it.
std::string TryEngine(Engine engine) {
  const ScratchFolder scratch;
  WriteFile(scratch.path() / "sample.c", "int sample(int x) { return x > 0 ? 1 : 2; }\n");
  const Inputs inputs = SortInputs({scratch.path() / "sample.c"}, {});
  const Program program = frontend::Analyze(inputs.sources);
  const std::vector<Spec> specs = Lower(program, {});
  LinkHarness({CompileHarness(program, inputs, specs, "address", scratch.path(), 1), {}, "runtime_cover", "address"},
              engine, scratch.path() / "harness");
  if (Executor({scratch.path() / "harness", "sample", false}).Run({}).events().empty())
    throw Error("its probes report nothing");
  return engine == Engine::kAfl ? FindProgram("afl-fuzz").value_or("").string() : "with AddressSanitizer";
}

std::string Installed(const std::string& name) {
  const std::optional<fs::path> program = FindProgram(name);
  if (!program) throw Error("it is not on PATH");
  return Version(*program);
}

std::string Confinement() {
  const long landlock = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (prctl(PR_GET_SECCOMP) < 0) throw Error("this kernel has no seccomp, so only --no-confine works");
  return landlock > 0 ? fmt::format("seccomp, and Landlock {}", landlock)
                      : "seccomp alone, so targets can write no file at all";
}

int Doctor() {
  struct Part {
    std::string name, package;
    bool needed;
    std::function<std::string()> test;
  };
  const std::string llvm = std::to_string(LlvmVersion());
  const std::vector<Part> parts = {
      {"clang", "clang-" + llvm, true, [] { return Version(LlvmProgram("clang")); }},
      {"lld", "lld-" + llvm, true, [] { return Version(LlvmProgram("ld.lld")); }},
      {"symbolizer", "llvm-" + llvm, true, [] { return Version(LlvmProgram("llvm-symbolizer")); }},
      {"libFuzzer", "libclang-rt-" + llvm + "-dev", true, [] { return TryEngine(Engine::kLibFuzzer); }},
      {"AFL++", "afl++", false, [] { return TryEngine(Engine::kAfl); }},
      {"gcc", "gcc", false, [] { return Installed("gcc"); }},
      {"g++", "g++", false, [] { return Installed("g++"); }},
      {"confinement", "", false, Confinement},
  };
  int status = 0;
  for (const Part& part : parts) {
    try {
      fmt::print("{:12} works    {}\n", part.name, part.test());
    } catch (const std::exception& error) {
      fmt::print("{:12} missing  {}\n", part.name, error.what());
      if (!part.package.empty()) fmt::print("{:21} sudo apt-get install {}\n", "", part.package);
      if (part.needed) status = 2;
    }
  }
  return status;
}

}  // namespace

cli::Command ShowCommand() {
  const auto files = std::make_shared<std::vector<std::string>>();
  return {.name = "show",
          .summary = "Print stored inputs as named values",
          .options = {{"inputs", "PATH", "A file of a corpus, or a finding's folder", files.get()}},
          .run = [files] {
            if (files->empty()) throw Error("show needs a file of a corpus, or a finding's folder");
            for (const std::string& file : *files) {
              if (!DescribesFolder(file)) fmt::print("{}\n", ShowFile(file));
            }
            return 0;
          }};
}

cli::Command DoctorCommand() {
  return {.name = "doctor",
          .summary = "Say which compilers and engines work here, and how to get the others",
          .run = Doctor};
}

}  // namespace harnessgen::campaign
