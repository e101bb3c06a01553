// Survives whatever the code under test does: a crash, a sanitizer's report, exit(), or no end at all. Leaving by a
// jump takes about a microsecond, where starting a new process would take thousands.
#pragma once

#include <cstdint>

#include "mutators/trace.h"

namespace harnessgen::runtime {

// The execution under way. Probes write to it, so it is one flat global.
struct Execution {
  Trace* trace = nullptr;
  const Site* sites = nullptr;
  int64_t steps_left = 0;
  bool allocation_failed = false;
  bool aside = false;  // A handle is being made or destroyed, by calls that are only guessed to be valid.
};
extern Execution execution __attribute__((visibility("hidden")));
// True on the thread that runs the input, while it does.
extern constinit thread_local bool recording __attribute__((tls_model("local-exec")));

// Calls `body` and sets the trace's ending and steps. With no `step_limit` there is no guard either: a fault crashes.
void Guarded(Trace& trace, uint64_t step_limit, void (*body)(void*), void* context);
// A guard within a guard, for a check that makes several calls: whatever ends `body` early ends only the attempt.
// Every attempt of an execution starts at the same stack address. From the first on, only attempts are timed.
struct Attempted {
  Ending ending;
  uint64_t cause;
};
Attempted Attempt(int64_t nanoseconds, void (*body)(void*), void* context);
// Whether the code under test is running, and a fault in it should be survived.
bool Armed();

// Ends the execution. `cause` is the same for two that end in the same way at the same place.
[[noreturn]] void Escape(Ending ending, uint64_t cause);
// Ends it for an access to memory that the code does not own, which may be a guess's fault.
[[noreturn]] void EscapeFromAccess(uintptr_t address, size_t size, uint64_t cause);
// Probes call this when steps_left has run out.
void OutOfSteps();

}  // namespace harnessgen::runtime
