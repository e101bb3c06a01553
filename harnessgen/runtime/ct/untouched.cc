// The program in which a leak is confirmed. It has no probes and no engine.
// Usage: untouched FIRST SECOND. It calls the target twice with each of these input files, each time in a new fork.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "harnessgen/runtime/arguments.h"
#include "harnessgen/runtime/harness.h"

// The tracer has a breakpoint here.
extern "C" [[gnu::noinline]] void harnessgen_ct_begin() { asm volatile(""); }

// The search has seen to it that the inputs agree.
extern "C" void hg_agree_on(const void* /*value*/, unsigned long /*size*/) {}

namespace harnessgen {

void runtime::RunCheck(Harness& harness, ByteView input) {
  // The guard's timer would interrupt single steps, so a limit on CPU time stands in for it.
  constexpr rlimit kSeconds = {120, 120};
  setrlimit(RLIMIT_CPU, &kSeconds);
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  harness.SetUp(input);
  harnessgen_ct_begin();
  harness.Call();
}

}  // namespace harnessgen

int main(int argc, char** argv) {
  using namespace harnessgen;
  if (argc != 3) return 2;
  Bytes inputs[2];
  for (const int side : {0, 1}) {
    std::ifstream file(argv[1 + side], std::ios::binary);
    inputs[side].assign(std::istreambuf_iterator<char>(file), {});
  }
  Target& target = Target::Get();
  runtime::Arguments::Get().FixStarts();
  if (!getenv("HARNESSGEN_CONFINE")) target.ConfineTo({"."});
  auto* trace = static_cast<Trace*>(calloc(1, sizeof(Trace)));
  for (const int side : {0, 0, 1, 1}) {
    if (fork() == 0) {
      target.Execute({inputs[side], Search::kLongestSteps}, *trace, nullptr);
      _exit(0);
    }
    wait(nullptr);
  }
  _exit(0);
}
