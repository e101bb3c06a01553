// A touch-set harness under libFuzzer.
#include <vector>

#include "afl_glue/touch_sets/channel.h"
#include "afl_glue/touch_sets/engine.h"

namespace harnessgen::touch {
namespace {

__attribute__((used, section("__libfuzzer_extra_counters"))) char coverage[kCounters];

}  // namespace

// Later flags win, so the user's own override these.
void PrepareEngine(const std::string& longest_input, int* argc, char*** argv) {
  static std::string flags[] = {"-max_len=" + longest_input, "-detect_leaks=0", "-report_slow_units=1200"};
  static std::vector<char*> arguments(*argv, *argv + *argc + 1);
  for (std::string& flag : flags) arguments.insert(arguments.begin() + 1, flag.data());
  *argc = static_cast<int>(arguments.size()) - 1;
  *argv = arguments.data();
}

bool IsWarmUp(std::string_view /*input*/) { return false; }

void ShowCoverage(std::string_view counters) { counters.copy(coverage, sizeof coverage); }

}  // namespace harnessgen::touch
