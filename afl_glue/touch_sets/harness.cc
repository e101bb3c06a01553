#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "afl_glue/touch_sets/channel.h"
#include "afl_glue/touch_sets/engine.h"
#include "afl_glue/touch_sets/harnessgen_touch.h"

using namespace harnessgen::touch;

namespace {

int ends[2];  // Ours, and the server's.

std::string_view Text(const uint8_t* data, size_t size) { return {reinterpret_cast<const char*>(data), size}; }

}  // namespace

void hg_touch_start(const char* const* server, int* argc, char*** argv) {
  if (const char* shared = getenv(kChannelVariable)) {
    std::istringstream(shared) >> ends[0] >> ends[1];
  } else {
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  if (const int error = posix_spawnp(nullptr, server[0], &actions, nullptr, const_cast<char**>(server), environ)) {
    std::fprintf(stderr, "cannot run %s: %s\n", server[0], std::strerror(error));
    _exit(2);
  }
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  PrepareEngine(Channel(ends[0]).Ask(Message::Kind::kStart, ""), argc, argv);
}

size_t hg_touch_mutate(uint8_t* data, size_t size, size_t capacity) {
  return Channel(ends[0]).Ask(Message::Kind::kMutate, Text(data, size)).copy(reinterpret_cast<char*>(data), capacity);
}

void hg_touch_rebuild(const uint8_t* data, size_t size) {
  if (IsWarmUp(Text(data, size))) return;
  const std::string answer = Channel(ends[0]).Ask(Message::Kind::kExecute, Text(data, size));
  ShowCoverage(std::string_view(answer).substr(0, kCounters));
  if (answer.size() == kCounters) return;
  std::fputs(&answer[kCounters], stderr);
  std::abort();
}
