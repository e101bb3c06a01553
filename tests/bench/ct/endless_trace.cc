// Lets a whole program run with probes: whenever the trace is full, it starts again.
#include <sys/mman.h>
#include <ucontext.h>

#include <csignal>

#include "harnessgen/runtime/ct/recorder.h"

namespace {

using namespace harnessgen::ct;

constexpr uintptr_t kKept = 1 << 20;
uintptr_t start;

void Rewind(int signal, siginfo_t* info, void* context) {
  const uintptr_t limit = start + kKept;
  if (reinterpret_cast<uintptr_t>(info->si_addr) - limit >= kKept) return void(std::signal(signal, SIG_DFL));
  const auto rewind = [&](auto& place) {
    if (uintptr_t(place) - (limit - kKept / 4) < kKept / 2) place -= kKept / 2;
  };
  for (greg_t& reg : std::span(static_cast<ucontext_t*>(context)->uc_mcontext.gregs, REG_RIP)) rewind(reg);
  auto cursor = reinterpret_cast<uintptr_t>(harnessgen_ct_probes.cursor);
  rewind(cursor);
  harnessgen_ct_probes.cursor = reinterpret_cast<Word*>(cursor);
}

[[gnu::constructor]] void Install() {
  start = reinterpret_cast<uintptr_t>(RecordedTrace().data());
  mprotect(reinterpret_cast<void*>(start + kKept), kKept, PROT_NONE);
  struct sigaction action = {};
  action.sa_sigaction = Rewind;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace
