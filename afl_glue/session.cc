#include "afl_glue/session.h"

namespace harnessgen {
namespace {

// Each counter has one writer at a time, so it needs no locked instruction.
void Count(std::atomic<uint64_t>& counter) {
  counter.store(counter.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

}  // namespace

Session::Session(const Model& model, Mailbox& mailbox, EngineMutator engine)
    : mailbox_(mailbox), search_(model, {mailbox.seed, mailbox.strategies.text(), std::move(engine)}, *this) {
  Journal::Record record{};
  ByteView input;
  for (size_t offset = 0; mailbox.journal.Read(offset, record, input);) {
    if (record.type == Journal::Type::kKept) search_.Adopt(input);
  }
}

Mailbox::Stop Session::ReasonToStop() const {
  using enum Mailbox::Stop;
  if (mailbox_.mode != Mailbox::Mode::kSearch) return kRunning;
  if (mailbox_.stop_wanted) return kAsked;
  if (search_.finished()) return kFinished;
  if (mailbox_.max_executions && mailbox_.executions >= mailbox_.max_executions) return kBudget;
  return mailbox_.stop_when_stalled && search_.stalled() ? kStalled : kRunning;
}

bool Session::Ask() {
  if (const Mailbox::Stop reason = ReasonToStop(); reason != Mailbox::Stop::kRunning) {
    if (mailbox_.stop != Mailbox::Stop::kRunning) return false;
    for (const uint32_t goal : search_.archive().frontier()) {
      mailbox_.journal.Append({.type = Journal::Type::kClosest, .key = goal},
                              search_.archive().goal(goal).closest.input);
    }
    for (const uint32_t goal : search_.archive().met())
      mailbox_.journal.Append({.type = Journal::Type::kMet, .key = goal}, {});
    mailbox_.stop = reason;
    return false;
  }
  Journal::Record record{};
  for (ByteView input; mailbox_.inbox.Read(inbox_read_, record, input);) search_.Adopt(input);
  const Request request = search_.Ask();
  // The engines take no empty input, and to the codec a zero is the same as nothing.
  static constexpr uint8_t kZero[1] = {};
  mailbox_.request.Set(request.input.empty() ? ByteView(kZero) : request.input);
  mailbox_.step_limit = request.step_limit;
  mailbox_.answered.store(false, std::memory_order_release);
  return true;
}

void Session::Tell() {
  Count(mailbox_.executions);
  if (mailbox_.trace.completed()) Count(mailbox_.completed);
  if (mailbox_.trace.ending == Ending::kRejected) Count(mailbox_.rejected);
  search_.Tell(mailbox_.trace);
  mailbox_.unmet_branches.store(search_.archive().unmet_branches(), std::memory_order_relaxed);
}

void Session::Kept(ByteView input) {
  if (mailbox_.mode != Mailbox::Mode::kSearch) return;
  mailbox_.journal.Append({.type = Journal::Type::kKept, .executions = mailbox_.executions}, input);
}

void Session::Failed(ByteView input, const Trace& trace) {
  if (mailbox_.mode != Mailbox::Mode::kSearch) return;
  mailbox_.journal.Append(
      {.type = Journal::Type::kFailed, .ending = trace.ending, .key = trace.cause, .executions = mailbox_.executions},
      input);
}

}  // namespace harnessgen
