// Tells a confirmed crash that the code's own assertions put down to its caller.
#pragma once

#include "harnessgen/cover/crash.h"
#include "harnessgen/spec/spec.h"

namespace harnessgen::cover {

// Why the crash at `place` is the harness's fault; empty if nothing says so.
std::string BrokenPrecondition(const Program& program, const Spec& spec, ByteView input, const Crash& crash,
                               const Place& place);

}  // namespace harnessgen::cover
