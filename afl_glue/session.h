// A search that takes its settings from a mailbox, and reports its progress and its finds there.
#pragma once

#include "afl_glue/mailbox.h"
#include "mutators/search.h"

namespace harnessgen {

class Session final : private Listener {
 public:
  Session(const Model& model, Mailbox& mailbox, EngineMutator engine);

  // Posts the next input in the mailbox. False once the search is over.
  bool Ask();
  // Takes the trace from the mailbox.
  void Tell();

  Search& search() { return search_; }

 private:
  void Kept(ByteView input) override;
  void Failed(ByteView input, const Trace& trace) override;
  Mailbox::Stop ReasonToStop() const;

  Mailbox& mailbox_;
  Search search_;
  size_t inbox_read_ = 0;
};

}  // namespace harnessgen
