// The harness's side under afl-fuzz, behind AFL++'s persistent-mode driver. The search lives in afl-fuzz's process.
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "afl_glue/driver.h"

extern "C" {
extern uint8_t* __afl_area_ptr;
void __sanitizer_cov_trace_pc_guard_init(uint32_t* begin, uint32_t* end);
}

using namespace harnessgen;

namespace {

Driver* driver;
uint32_t* places;  // Of each counter in AFL++'s map.

// AFL++'s driver warms each process up with the start of its own signature. A fault there would fail every input.
bool IsWarmUp(ByteView input) {
  static bool first = true;
  const std::string_view text(reinterpret_cast<const char*>(input.data()), input.size());
  return std::exchange(first, false) && (text == "#" || text == "##SI");
}

}  // namespace

// Runs before the fork server starts.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  driver = new Driver;
  driver->mailbox().sites.Set(driver->target().sites_text());
  driver->mailbox().model.Set(driver->target().model_text());
  if (driver->stand_alone() && driver->mailbox().confined) driver->target().ConfineTo({});
  // The probes' outcomes stand in for the compiler's coverage.
  places = new uint32_t[driver->counters()]{};
  // Run on a file, the program has no map, and AFL++'s runtime would abort at so late a call.
  if (getenv("__AFL_SHM_ID")) __sanitizer_cov_trace_pc_guard_init(places, places + driver->counters());
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const ByteView input(data, size);
  if (IsWarmUp(input)) return 0;
  // Between inputs the process is stopped, in the fork server's own session, and would outlive that for ever.
  [[maybe_unused]] static const bool tied = getenv("__AFL_SHM_ID") && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0;
  const Trace& trace = driver->Run(input, driver->Requested(input));
  driver->Mirror(trace, [](size_t counter, uint8_t value) { __afl_area_ptr[places[counter]] = value; });
  if (driver->target().worn_out()) _exit(0);  // The fork server makes a fresh process.
  return 0;
}
