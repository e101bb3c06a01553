#include "harnessgen/campaign/executor.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harnessgen/toolchain/error.h"

namespace harnessgen::campaign {

void Executor::Start() {
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
    throw Error("cannot make a socket: {}", std::strerror(errno));
  socket_ = sockets[0];
  station_.mailbox().socket = sockets[1];
  Invocation invocation = station_.Command({station_.launch().binary, "-"});
  invocation.inherited.push_back(sockets[1]);
  process_.emplace(invocation);
  close(sockets[1]);
  if (!Await(Seconds(60)))
    throw Error("the harness of {} does not start:\n{}", station_.launch().target, process_->Kill().err);
}

void Executor::Stop() {
  process_.reset();
  if (socket_ >= 0) close(std::exchange(socket_, -1));
}

std::optional<char> Executor::Await(Seconds limit) const {
  pollfd ready{.fd = socket_, .events = POLLIN};
  char byte = 0;
  if (TEMP_FAILURE_RETRY(poll(&ready, 1, static_cast<int>(limit.count() * 1000))) <= 0) return {};
  return read(socket_, &byte, 1) == 1 ? std::optional(byte) : std::nullopt;
}

const Trace& Executor::Run(ByteView input, uint64_t step_limit, bool observe) {
  if (!process_) Start();
  Mailbox& mailbox = station_.mailbox();
  mailbox.request.Set(input);
  mailbox.step_limit = step_limit;
  mailbox.observe = observe;
  // The harness stops itself long before this, unless the code under test has disabled its timer.
  const Seconds limit(20 + static_cast<double>(step_limit) * 1e-6);
  const std::optional<char> worn_out = send(socket_, "", 1, MSG_NOSIGNAL) == 1 ? Await(limit) : std::nullopt;
  if (worn_out != '\0') Stop();
  if (!worn_out) {
    mailbox.trace.ending = Ending::kFault;
    mailbox.trace.cause = 0;
  }
  return mailbox.trace;
}

}  // namespace harnessgen::campaign
