// One of the two builds inside a harness: its code with and without probes, its layout and its floating-point modes.
#pragma once

#include "harnessgen/runtime/fp/decisions.h"
#include "harnessgen/runtime/fp/harnessgen_fp.h"
#include "harnessgen/runtime/guard.h"
#include "harnessgen/runtime/harness.h"

namespace harnessgen::fp {

// Runs `body` guarded, within the execution, and says how it ended.
template <typename Body>
Ending Attempt(int64_t nanoseconds, Body& body) {
  return runtime::Attempt(nanoseconds, [](void* context) { (*static_cast<Body*>(context))(); }, &body).ending;
}

// One call with probes.
struct Probed {
  explicit Probed(size_t sites) : decisions(sites) {}

  Result result;
  Decisions decisions;
  int64_t steps = 0;
};

class Build {
 public:
  Build(runtime::Harness& harness, const hg_fp_pair& pair, int index);

  // The call's events go to `trace`.
  void RunProbed(ByteView input, int64_t step_limit, const Guidance& guidance, Trace& trace, Probed& probed);
  void RunPlain(ByteView input, int64_t nanoseconds, Trace& trace, Result& result, std::string* names = nullptr);
  // What the last call printed, until either build runs again.
  std::string_view printed() const { return printed_; }

  // As RunProbed. Returns a hash of the memory that the call leaves behind and that its result does not have.
  size_t HashUnread(ByteView input, int64_t step_limit, const Guidance& guidance, Trace& trace, Probed& probed);

 private:
  void Run(const hg_target& target, ByteView input, int64_t nanoseconds, Trace& trace, Result& result,
           std::string* names);

  runtime::Harness& harness_;
  const hg_fp_build& code_;
  const hg_fp_pair& pair_;
  Model layout_;
  Codec codec_;
  std::string_view printed_;
  bool hashes_ = false;
  size_t unread_ = 0;
};

}  // namespace harnessgen::fp
