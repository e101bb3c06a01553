#include "afl_glue/driver.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mutators/doubt.h"

namespace harnessgen {

Driver::Driver() : target_(Target::Get()), mailbox_(Mailbox::Inherited()), codec_(target_.model()) {
  if (!mailbox_) {
    int descriptor = -1;
    mailbox_ = Mailbox::Create(descriptor);
    close(descriptor);
  } else {
    close(static_cast<int>(strtol(getenv(kMailboxVariable), nullptr, 10)));  // A target may be handed any number.
  }
  if (stand_alone()) {
    const char* confine = getenv("HARNESSGEN_CONFINE");
    mailbox_->confined = !confine || std::string_view(confine) != "0";
  } else {
    if (mailbox_->confined) target_.ConfineTo({"."});
    // harnessgen keeps what was printed so far, to explain a harness that does not start. A target could print no end.
    const int nowhere = open("/dev/null", O_WRONLY);
    for (const int output : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, output);
  }
  mailbox_->answered = true;
  own_trace_ =
      static_cast<Trace*>(mmap(nullptr, sizeof(Trace), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (mailbox_->mode == Mailbox::Mode::kServe) Serve();
}

void Driver::Serve() {
  constexpr int kUnlikely = 233;
  const int socket = dup2(mailbox_->socket, kUnlikely);
  if (socket != mailbox_->socket) close(mailbox_->socket);
  for (char byte = 0; write(socket, &byte, 1) == 1 && read(socket, &byte, 1) == 1;) {
    Aftermath* aftermath = mailbox_->observe ? &mailbox_->aftermath : nullptr;
    target_.Execute({mailbox_->request.view(), mailbox_->step_limit}, mailbox_->trace, aftermath);
    byte = static_cast<char>(target_.worn_out());
  }
  _exit(0);
}

bool Driver::Requested(ByteView input) const {
  return !mailbox_->answered.load(std::memory_order_acquire) && std::ranges::equal(input, mailbox_->request.view());
}

const Trace& Driver::Run(ByteView input, bool requested) {
  Trace& trace = requested ? mailbox_->trace : *own_trace_;
  const uint64_t limit = requested ? mailbox_->step_limit : stand_alone() ? Search::kLongSteps : Search::kUsualSteps;
  target_.Execute({input, limit}, trace, nullptr);
  if (requested) mailbox_->answered.store(true, std::memory_order_release);
  const bool failed = trace.ending == Ending::kFault || (trace.ending == Ending::kSlow && limit >= Search::kLongSteps);
  if (failed && stand_alone() && Doubt(codec_, codec_.Parse(input)).empty()) target_.Expose(input, *own_trace_);
  return trace;
}

}  // namespace harnessgen
