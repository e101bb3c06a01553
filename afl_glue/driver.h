// What a harness does under any engine: find its mailbox, run an input, and show the engine what that covered.
#pragma once

#include "afl_glue/target.h"

namespace harnessgen {

class Driver {
 public:
  // If the mailbox asks for a server, this serves and never returns.
  Driver();

  Mailbox& mailbox() { return *mailbox_; }
  Target& target() { return target_; }
  bool stand_alone() const { return mailbox_->mode == Mailbox::Mode::kStandAlone; }

  // Whether `input` is the request that waits in the mailbox.
  bool Requested(ByteView input) const;
  // Runs the request, into the mailbox's trace, or any other input, into a trace of its own.
  const Trace& Run(ByteView input, bool requested);

  // Two for each goal: its hits, and how near it came, so that an engine that has lost the mutator's state, as
  // libFuzzer does under -fork, still keeps inputs that come closer.
  size_t counters() const { return 2 * size_t{target_.model().goals()} + 1; }
  void Mirror(const Trace& trace, const auto& set) const {
    const Model& model = target_.model();
    set(counters() - 1, 1);
    if (trace.ending == Ending::kShort) return;
    for (const Event& event : trace.events()) {
      const Site& site = model.sites[event.site];
      const uint32_t goal = site.first_goal + event.outcome;
      set(2 * goal, std::min(trace.hits[goal], 255U));
      if (!stand_alone() || trace.hits[goal] > 1 || site.relation == Relation::kSwitch) continue;
      const int magnitude = std::ilogb(Distance(site, event, !event.outcome));
      set(2 * (site.first_goal + !event.outcome) + 1, 1 << std::clamp((magnitude + 7) / 8, 0, 7));
    }
  }

 private:
  [[noreturn]] void Serve();

  Target& target_;
  Mailbox* mailbox_;
  Trace* own_trace_;
  Codec codec_;
};

}  // namespace harnessgen
