// Runs single inputs in a harness, with no engine: for shrinking, confirming and observing.
#pragma once

#include "harnessgen/campaign/launch.h"
#include "mutators/search.h"

namespace harnessgen::campaign {

class Executor {
 public:
  explicit Executor(Launch launch) : station_(std::move(launch), Mailbox::Mode::kServe) {}
  ~Executor() { Stop(); }

  // The trace is valid until the next call. If the process dies, that is a fault with cause 0.
  const Trace& Run(ByteView input, uint64_t step_limit = Search::kLongSteps, bool observe = false);
  // What the last call that was observed left behind.
  const Aftermath& aftermath() const { return station_.mailbox().aftermath; }

 private:
  void Start();
  void Stop();
  // The harness's next byte, or nothing if it died or stopped answering.
  std::optional<char> Await(Seconds limit) const;

  Station station_;
  std::optional<Process> process_;
  int socket_ = -1;
};

}  // namespace harnessgen::campaign
