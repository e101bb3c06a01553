// The socket between a touch-set harness and its server. The server holds the built tree, the mutator and the oracle,
// so they outlive the harness's crashes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace harnessgen::touch {

// Set by AFL++'s mutator, which shares the harness's end: "CLIENT SERVER", two descriptors.
inline constexpr char kChannelVariable[] = "HARNESSGEN_TOUCH_CHANNEL";

// Recipes are shown to an engine as coverage, folded into this many counters.
inline constexpr size_t kCounters = 1 << 14;

struct Message {
  enum class Kind : uint64_t {
    kStart,    // The answer comes when the tree is built. It holds the size of the longest input, in decimal.
    kMutate,   // An input; the answer is the next one to try.
    kExecute,  // An input; the answer holds the counters, and then the text of what was found.
  } kind;
  std::string body;
  uint64_t tag = 0;  // An answer repeats its question's.
};

class Channel {
 public:
  explicit Channel(int descriptor) : descriptor_(descriptor) {}

  bool Send(const Message& message) const;
  // Empty once the other end is closed.
  std::optional<Message> Receive() const;
  // Ends the process with status 2 if the server is gone, which has then said why.
  std::string Ask(Message::Kind kind, std::string_view body) const;

 private:
  int descriptor_;
};

}  // namespace harnessgen::touch
