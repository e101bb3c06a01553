#include "afl_glue/touch_sets/channel.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace harnessgen::touch {
namespace {

struct Header {
  Message::Kind kind;
  uint64_t tag, size;
};

// libFuzzer's timer interrupts both directions.
template <typename Byte>
bool Transfer(auto call, int descriptor, Byte* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = TEMP_FAILURE_RETRY(call(descriptor, bytes + done, size - done, MSG_NOSIGNAL));
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

}  // namespace

bool Channel::Send(const Message& message) const {
  const Header header{message.kind, message.tag, message.body.size()};
  const std::string bytes = std::string(reinterpret_cast<const char*>(&header), sizeof header) + message.body;
  return Transfer(send, descriptor_, bytes.data(), bytes.size());
}

std::optional<Message> Channel::Receive() const {
  Header header{};
  if (!Transfer(recv, descriptor_, reinterpret_cast<char*>(&header), sizeof header)) return std::nullopt;
  Message message{header.kind, std::string(header.size, '\0'), header.tag};
  if (!Transfer(recv, descriptor_, message.body.data(), header.size)) return std::nullopt;
  return message;
}

std::string Channel::Ask(Message::Kind kind, std::string_view body) const {
  // A harness that afl-fuzz killed for its slowness leaves an answer behind.
  static uint32_t asked = 0;
  const uint64_t tag = uint64_t{static_cast<uint32_t>(getpid())} << 32 | ++asked;
  if (!Send({kind, std::string(body), tag})) _exit(2);
  while (std::optional<Message> answer = Receive()) {
    if (answer->tag == tag) return std::move(answer->body);
  }
  _exit(2);
}

}  // namespace harnessgen::touch
