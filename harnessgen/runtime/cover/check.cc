// cover's execution: one call.
#include "harnessgen/runtime/harness.h"

namespace harnessgen::runtime {

void RunCheck(Harness& harness, ByteView input) {
  harness.SetUp(input);
  harness.Call();
  harness.TearDown();
}

}  // namespace harnessgen::runtime
