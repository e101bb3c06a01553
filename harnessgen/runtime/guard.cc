#include "harnessgen/runtime/guard.h"

#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>
#include <xmmintrin.h>

#include <algorithm>
#include <array>
#include <cfenv>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <string_view>
#include <utility>

#include "harnessgen/runtime/arguments.h"
#include "harnessgen/runtime/sanitizer.h"

namespace harnessgen::runtime {

Execution execution;
constinit thread_local bool recording;

namespace {

constexpr std::array kFatalSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
constexpr int64_t kTickNanoseconds = 1'000'000, kNanosecondsPerStep = 100;
constexpr uint64_t kStackOverflow = 1, kOutOfTime = 2;

void* resume[5];
uintptr_t stack_top;
thread_local volatile bool armed __attribute__((tls_model("local-exec")));
bool installed, forked, reported;
volatile bool locked;  // By a fork or a sanitizer's report, which the timer therefore must not cut short.
std::array<struct sigaction, NSIG> earlier_handlers;

// For the timer: the current execution's number and limit, and how long it has been seen to run.
volatile uint64_t serial;
int64_t time_limit;
bool out_of_time;

struct Range {
  uintptr_t begin = 0, end = 0;
  bool Contains(uintptr_t address) const { return begin <= address && address < end; }
};
Range program_code, libc_code;

// Places that the program itself does not own are told apart by the last site before them.
uint64_t CauseAt(uintptr_t pc) {
  const Trace& trace = *execution.trace;
  return program_code.Contains(pc) ? pc : trace.size > 0 ? (trace.log[trace.size - 1].site + uint64_t{1}) << 32 : 3;
}

[[noreturn, gnu::noinline]] void Jump(uintptr_t stack) {
  armed = false;
  // The abandoned frames' red zones would be taken for overflows by the next execution.
  if (__asan_unpoison_memory_region && stack < stack_top && stack_top - stack < (uintptr_t{1} << 30)) {
    __asan_unpoison_memory_region(reinterpret_cast<void*>(stack), stack_top - stack);
  }
  __builtin_longjmp(resume, 1);
}

void End(Ending ending, uint64_t cause) {
  if (forked) syscall(SYS_exit_group, 0);
  if (reported) return;  // What follows a sanitizer's report is only its echo.
  if (ending == Ending::kFault && execution.allocation_failed) ending = Ending::kGuess;
  execution.trace->ending = execution.aside && ending != Ending::kShort ? Ending::kRejected : ending;
  execution.trace->cause = cause;
}

void EndAtAccess(uintptr_t address, size_t size, uint64_t cause) {
  if (!reported) End(Arguments::Get().Blame(address, size, *execution.trace), cause);
}

void OnFault(int signal, siginfo_t* info, void* context) {
  if (!armed) {
    recording = false;  // The engine's handler ends the process, which is not the target's own exit.
    sigaction(signal, &earlier_handlers[signal], nullptr);
    if (info->si_code <= 0) raise(signal);  // A real fault happens again by itself.
    return;
  }
  const greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const auto address = reinterpret_cast<uintptr_t>(info->si_addr), stack = static_cast<uintptr_t>(registers[REG_RSP]);
  if (signal != SIGSEGV && signal != SIGBUS) {
    End(Ending::kFault, CauseAt(registers[REG_RIP]));
  } else if (address + 65536 > stack && address < stack_top) {
    End(Ending::kFault, kStackOverflow);
  } else {
    EndAtAccess(address, 1, CauseAt(registers[REG_RIP]));
  }
  Jump(stack - 256);
}

int64_t Now(clockid_t clock) {
  timespec time{};
  syscall(SYS_clock_gettime, clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

// Stops code that has no probes to count its steps: a library, or a system call that blocks.
void OnTick(int /*signal*/, siginfo_t* /*info*/, void* context) {
  static uint64_t seen;
  static int64_t cpu_start, wall_start;
  if (!armed || locked) return;
  const int saved_errno = errno;
  const int64_t cpu = Now(CLOCK_THREAD_CPUTIME_ID), wall = Now(CLOCK_MONOTONIC);
  errno = saved_errno;
  if (std::exchange(seen, serial) != serial) {
    cpu_start = cpu;
    wall_start = wall;
  }
  const greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const uintptr_t pc = registers[REG_RIP];
  const bool in_library = !program_code.Contains(pc) && !libc_code.Contains(pc);
  // A restartable call is interrupted at its `syscall` instruction; a sleep, just after it.
  const auto* code = reinterpret_cast<const uint8_t*>(pc);
  const bool blocked =
      libc_code.Contains(pc) && ((code[0] == 0x0f && code[1] == 0x05) || (code[-2] == 0x0f && code[-1] == 0x05));
  const int64_t spent = blocked ? (wall - wall_start) / 8 : cpu - cpu_start;
  if (spent < time_limit) return;
  out_of_time = true;
  execution.steps_left = 0;
  // The allocator and stdio may hold a lock, so those get time to reach a probe.
  if (!in_library && !blocked && spent < time_limit + 100 * kTickNanoseconds) return;
  End(Ending::kSlow, kOutOfTime + CauseAt(0));
  Jump(registers[REG_RSP] - 256);
}

int NoteCode(dl_phdr_info* object, size_t /*size*/, void* /*context*/) {
  const std::string_view name = object->dlpi_name;
  Range* range = name.empty() && !program_code.end ? &program_code : name.contains("/libc.so") ? &libc_code : nullptr;
  for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (!range || segment.p_type != PT_LOAD || !(segment.p_flags & PF_X)) continue;
    *range = {object->dlpi_addr + segment.p_vaddr, object->dlpi_addr + segment.p_vaddr + segment.p_memsz};
  }
  return 0;
}

// At the first execution, since the engine sets its own handlers before that, and a timer is not inherited by a fork.
void Install() {
  constexpr size_t kHandlerStack = 256 << 10;
  installed = true;
  dl_iterate_phdr(NoteCode, nullptr);
  const stack_t stack{.ss_sp = mmap(nullptr, kHandlerStack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                      .ss_size = kHandlerStack};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  action.sa_sigaction = OnFault;
  for (const int signal : kFatalSignals) sigaction(signal, &action, &earlier_handlers[signal]);
  action.sa_sigaction = OnTick;
  sigaction(SIGRTMAX - 1, &action, nullptr);

  sigevent event{.sigev_signo = SIGRTMAX - 1, .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = gettid();
  timer_t timer{};
  const itimerspec period{{0, kTickNanoseconds}, {0, kTickNanoseconds}};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) == 0) timer_settime(timer, 0, &period, nullptr);
  // A copy that the code under test makes shares the trace, and must not write to it.
  pthread_atfork([] { locked = true; }, [] { locked = false; },
                 [] {
                   (armed ? forked : installed) = armed;
                   locked = recording = false;
                 });
  if (__asan_set_error_report_callback) {
    __asan_set_error_report_callback([](const char*) {
      if (!armed) abort();
      locked = false;
    });
  }
}

// The gap absorbs an overflow of the stack by a libc function, which a sanitizer reports but does not stop.
[[gnu::noinline]] void CallAcrossGap(void (*body)(void*), void* context) {
  void* gap = __builtin_alloca(16 << 10);
  asm volatile("" : : "r"(gap));
  body(context);
  asm volatile("");
}

[[gnu::noinline]] void CallAtFixedDepth(void (*body)(void*), void* context) {
  constexpr uintptr_t kDepth = 128 << 10, kPage = 4096;
  void* gap = __builtin_alloca(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - (stack_top & -kPage) + kDepth);
  asm volatile("" : : "r"(gap));
  body(context);
  asm volatile("");
}

// The loop that kept going round.
uint64_t HangCause(const Trace& trace) {
  const Event* hottest = nullptr;
  const auto hits = [&](const Event& event) {
    return trace.hits[execution.sites[event.site].first_goal + event.outcome];
  };
  for (const Event& event : trace.events()) {
    if (!hottest || hits(event) > 2 * hits(*hottest)) hottest = &event;
  }
  return hottest ? (hottest->site + uint64_t{1}) << 32 : 0;
}

}  // namespace

bool Armed() { return armed; }

void Escape(Ending ending, uint64_t cause) {
  End(ending, cause);
  Jump(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)));
}

void EscapeFromAccess(uintptr_t address, size_t size, uint64_t cause) {
  EndAtAccess(address, size, cause);
  Jump(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)));
}

void OutOfSteps() {
  if (armed) Escape(Ending::kSlow, HangCause(*execution.trace));
}

Attempted Attempt(int64_t nanoseconds, void (*body)(void*), void* context) {
  const auto outer = std::to_array(resume);
  const bool was_armed = armed;
  serial = serial + 1;
  time_limit = nanoseconds;
  if (__builtin_setjmp(resume) == 0) {
    armed = true;
    CallAtFixedDepth(body, context);
  } else {
    asm volatile("fninit");
  }
  time_limit = INT64_MAX / 2;
  std::ranges::copy(outer, resume);
  armed = was_armed;
  return {std::exchange(execution.trace->ending, Ending::kReturned), std::exchange(execution.trace->cause, 0)};
}

void Guarded(Trace& trace, uint64_t step_limit, void (*body)(void*), void* context) {
  if (!installed) Install();
  const unsigned control = _mm_getcsr();
  const int64_t steps = step_limit ? static_cast<int64_t>(step_limit) : INT64_MAX;
  execution.trace = &trace;
  recording = true;
  execution.steps_left = steps;
  execution.allocation_failed = execution.aside = reported = out_of_time = false;
  time_limit = static_cast<int64_t>(step_limit) * kNanosecondsPerStep;
  serial = serial + 1;
  stack_top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (__builtin_setjmp(resume) == 0) {
    armed = step_limit != 0;
    CallAcrossGap(body, context);
  } else {
    asm volatile("fninit");
  }
  armed = false;
  if (forked) syscall(SYS_exit_group, 0);  // A copy that the code under test made must not go on with the search.
  recording = false;
  trace.steps = out_of_time ? step_limit : reported ? trace.size : steps - execution.steps_left;
  trace.out_of_time = out_of_time && trace.ending == Ending::kSlow;
  constexpr unsigned kStatusFlags = 0x3f;
  if ((_mm_getcsr() ^ control) & ~kStatusFlags) {
    fesetenv(FE_DFL_ENV);
    _mm_setcsr(control);
  }
}

}  // namespace harnessgen::runtime

// AddressSanitizer found a fault inside a libc function. It holds its locks here, so the way out is the next probe.
extern "C" void __asan_on_error() {
  using namespace harnessgen::runtime;
  if (!armed) return;
  const auto address = reinterpret_cast<uintptr_t>(__asan_get_report_address());
  EndAtAccess(address, 1, CauseAt(0) ^ reinterpret_cast<uintptr_t>(__asan_get_report_pc()));
  reported = true;
  locked = true;
  execution.steps_left = 0;
}

// The defaults that ASAN_OPTIONS adds to. A program's own definition comes first in the link, and wins.
extern "C" const char* __asan_default_options() {
  return "halt_on_error=0:suppress_equal_pcs=0:detect_leaks=0:allocator_may_return_null=1:detect_odr_violation=0:"
         "detect_stack_use_after_return=0:malloc_context_size=2:quarantine_size_mb=8:thread_local_quarantine_size_kb="
         "64:"
         "handle_sigill=1:print_legend=0";
}
