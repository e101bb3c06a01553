// A touch-set harness under afl-fuzz, behind AFL++'s persistent-mode driver.
#include <utility>

#include "afl_glue/touch_sets/channel.h"
#include "afl_glue/touch_sets/engine.h"

extern "C" {
extern uint8_t* __afl_area_ptr;
void __sanitizer_cov_trace_pc_guard_init(uint32_t* begin, uint32_t* end);
}

namespace harnessgen::touch {
namespace {

uint32_t places[kCounters];  // Of each counter in AFL++'s map.

}  // namespace

void PrepareEngine(const std::string& /*longest_input*/, int* /*argc*/, char*** /*argv*/) {
  __sanitizer_cov_trace_pc_guard_init(places, places + kCounters);
}

bool IsWarmUp(std::string_view input) {
  static bool first = true;
  return std::exchange(first, false) && input.starts_with("##SI");
}

void ShowCoverage(std::string_view counters) {
  for (size_t index = 0; index < counters.size(); ++index) __afl_area_ptr[places[index]] |= counters[index];
}

}  // namespace harnessgen::touch
