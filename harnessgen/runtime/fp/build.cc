#include "harnessgen/runtime/fp/build.h"

#include <fpu_control.h>
#include <xmmintrin.h>

#include <cerrno>

#include "harnessgen/runtime/fp/heap.h"
#include "harnessgen/runtime/fp/outputs.h"
#include "harnessgen/runtime/fp/printed.h"
#include "harnessgen/runtime/fp/reported.h"
#include "harnessgen/runtime/fp/statics.h"

namespace harnessgen::fp {
namespace {

using runtime::execution;

void SetModes(unsigned mxcsr, fpu_control_t x87_control) {
  constexpr unsigned kStatusFlags = 0x3f;
  if ((_mm_getcsr() ^ mxcsr) & ~kStatusFlags) _mm_setcsr(mxcsr);
  fpu_control_t present = 0;
  _FPU_GETCW(present);
  if (present != x87_control) _FPU_SETCW(x87_control);
}

void ResetModes() { SetModes(_MM_MASK_MASK, _FPU_DEFAULT); }

}  // namespace

Build::Build(runtime::Harness& harness, const hg_fp_pair& pair, int index)
    : harness_(harness),
      code_(pair.builds[index]),
      pair_(pair),
      layout_(ReadModel(code_.layout, "")),
      codec_(layout_) {}

void Build::RunProbed(ByteView input, int64_t step_limit, const Guidance& guidance, Trace& trace, Probed& probed) {
  constexpr int64_t kNanosecondsPerStep = 500;
  probed.decisions.Record(guidance);
  execution.steps_left = step_limit;
  Run(*code_.probed, input, step_limit * kNanosecondsPerStep, trace, probed.result, nullptr);
  probed.steps = step_limit - execution.steps_left;
}

size_t Build::HashUnread(ByteView input, int64_t step_limit, const Guidance& guidance, Trace& trace, Probed& probed) {
  hashes_ = true;
  unread_ = 0;
  RunProbed(input, step_limit, guidance, trace, probed);
  hashes_ = false;
  return probed.result.ending == Ending::kExited ? HashUnreadStatics() : unread_;
}

void Build::RunPlain(ByteView input, int64_t nanoseconds, Trace& trace, Result& result, std::string* names) {
  execution.steps_left = INT64_MAX;
  Run(*code_.plain, input, nanoseconds, trace, result, names);
}

void Build::Run(const hg_target& target, ByteView input, int64_t nanoseconds, Trace& trace, Result& result,
                std::string* names) {
  auto call = [&] {
    if (pair_.draws) {
      srandom(1);
      srand48(1);
    }
    ForgetBlocks();
    ForgetReported();
    ForgetReadStatics();
    harness_.SetUp(input);
    SetModes(code_.mxcsr, code_.x87_control);
    const uint8_t* results = harness_.Call();
    const int error = errno;
    ResetModes();
    ReadOutputs(target, codec_, input, results, result, names);
    if (pair_.uses_errno) {
      result.errno_at = result.size;
      result.AddExact(error);
      if (names) *names += "errno\n";
    }
    if (hashes_) unread_ = HashUnreadStatics() + HashUnreadBlocks();
    harness_.TearDown();
  };
  result.size = 0;
  result.partial = pair_.hides;
  result.threw = false;
  result.errno_at = Result::kCapacity;
  trace.Clear(harness_.model());
  harness_.Use(target, codec_);
  Trace* const outer = std::exchange(execution.trace, &trace);
  if (pair_.prints) BeginCapture();
  result.ending = Attempt(nanoseconds, call);
  execution.trace = outer;
  ResetModes();
  if (result.ending != Ending::kReturned) result.size = 0;
  if (result.ending == Ending::kExited) {
    result.AddExact(trace.status);
    if (names) *names = "the exit status\n";
  }
  const Printed printed = pair_.prints ? EndCapture() : Printed();
  printed_ = printed.text;
  result.partial |= printed.cut;
  if (pair_.prints && (result.ending == Ending::kReturned || result.ending == Ending::kExited))
    result.AddText(printed_);
}

}  // namespace harnessgen::fp
