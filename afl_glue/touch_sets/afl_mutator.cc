// AFL++'s custom mutator for touch sets. It asks the harness's server, over a socket that the harness inherits.
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "afl_glue/touch_sets/channel.h"

using namespace harnessgen::touch;

namespace {

struct State {
  int ends[2];
  std::string proposal;
};

}  // namespace

// Runs before the fork server starts.
extern "C" void* afl_custom_init(void* /*afl*/, unsigned /*seed*/) {
  auto* state = new State{};
  socketpair(AF_UNIX, SOCK_STREAM, 0, state->ends);
  setenv(kChannelVariable, (std::to_string(state->ends[0]) + " " + std::to_string(state->ends[1])).c_str(), 1);
  return state;
}

extern "C" size_t afl_custom_fuzz(State* state, char* entry, size_t size, char** out, char* /*other*/,
                                  size_t /*other_size*/, size_t capacity) {
  close(std::exchange(state->ends[1], -1));  // The server has it by now, and its death should show.
  state->proposal = Channel(state->ends[0]).Ask(Message::Kind::kMutate, {entry, size});
  *out = state->proposal.data();
  return std::min(state->proposal.size(), capacity);
}

// Each try at a shorter input would cost a rebuild, and the mutator narrows its sets down by itself.
extern "C" int afl_custom_init_trim(State* /*state*/, char* /*entry*/, size_t /*size*/) { return 0; }
extern "C" size_t afl_custom_trim(State* /*state*/, char** /*out*/) { return 0; }
extern "C" int afl_custom_post_trim(State* /*state*/, uint8_t /*success*/) { return 0; }

extern "C" void afl_custom_deinit(State* state) { delete state; }
