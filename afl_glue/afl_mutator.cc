// AFL++'s custom mutator. One library serves every harness, which posts its model in the mailbox as it starts.
#include <fcntl.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <memory>

#include "afl_glue/session.h"

using namespace harnessgen;

namespace {

struct State {
  Mailbox* mailbox = nullptr;
  Model model;
  std::unique_ptr<Session> session;
  std::vector<Bytes> queued;  // What AFL++'s own stages found, and its seeds.
  bool proposed = false;
};

}  // namespace

// Runs before the fork server starts, so the harness inherits the mailbox.
extern "C" void* afl_custom_init(void* /*afl*/, unsigned seed) {
  auto* state = new State{.mailbox = Mailbox::Inherited()};
  if (state->mailbox) return state;
  int descriptor = -1;
  state->mailbox = Mailbox::Create(descriptor);
  state->mailbox->seed = seed;
  fcntl(descriptor, F_SETFD, 0);
  setenv(kMailboxVariable, std::to_string(descriptor).c_str(), 1);
  return state;
}

// How many proposals come between two of AFL++'s own stages.
extern "C" unsigned afl_custom_fuzz_count(State* state, const uint8_t* /*entry*/, size_t /*size*/) {
  return state->mailbox->strategies.text() == "engine" ? 1 + state->queued.size() : 8192;
}

extern "C" size_t afl_custom_fuzz(State* state, uint8_t* entry, size_t size, uint8_t** out, uint8_t* /*other*/,
                                  size_t /*other_size*/, size_t capacity) {
  Mailbox& mailbox = *state->mailbox;
  *out = entry;
  if (mailbox.model.size == 0) return size;  // The target is not one of harnessgen's.
  if (!state->session) {
    state->model = ReadModel(mailbox.model.text(), mailbox.sites.text());
    state->session = std::make_unique<Session>(state->model, mailbox, nullptr);
  }
  if (std::exchange(state->proposed, false)) {
    if (!mailbox.answered) {  // The process died, or afl-fuzz killed it.
      mailbox.trace.ending = Ending::kFault;
      mailbox.trace.cause = 0;
    }
    state->session->Tell();
  }
  for (const Bytes& input : std::exchange(state->queued, {})) state->session->search().Adopt(input);
  if (!state->session->Ask()) _Exit(0);  // Only when harnessgen drives, and it ends what is left.
  state->proposed = true;
  mailbox.request.size = std::min<size_t>(mailbox.request.size, capacity);
  *out = mailbox.request.bytes;
  return mailbox.request.size;
}

extern "C" uint8_t afl_custom_queue_new_entry(State* state, const char* file, const char* parent) {
  std::ifstream in(file, std::ios::binary);
  Bytes input(std::istreambuf_iterator<char>(in), {});
  const bool known = parent ? std::ranges::equal(input, state->mailbox->request.view())
                            : state->mailbox->mode != Mailbox::Mode::kStandAlone;
  if (!known) state->queued.push_back(std::move(input));
  return 0;
}

// Cutting bytes out of an input would shift every argument behind them.
extern "C" int afl_custom_init_trim(State* /*state*/, uint8_t* /*entry*/, size_t /*size*/) { return 0; }
extern "C" size_t afl_custom_trim(State* /*state*/, uint8_t** /*out*/) { return 0; }
extern "C" int afl_custom_post_trim(State* /*state*/, uint8_t /*success*/) { return 0; }

extern "C" void afl_custom_deinit(State* state) { delete state; }
