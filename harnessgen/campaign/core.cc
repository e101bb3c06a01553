#include "harnessgen/campaign/core.h"

#include <algorithm>
#include <array>
#include <mutex>

namespace harnessgen::campaign {
namespace {

std::mutex mutex;
std::array<unsigned, CPU_SETSIZE> users;

}  // namespace

OneCore::OneCore() : core_(std::clamp(sched_getcpu(), 0, CPU_SETSIZE - 1)) {
  const std::scoped_lock lock(mutex);
  sched_getaffinity(0, sizeof allowed_, &allowed_);
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed_) && users[core] < users[core_]) core_ = core;
  }
  ++users[core_];
  cpu_set_t one{};
  CPU_SET(core_, &one);
  sched_setaffinity(0, sizeof one, &one);
}

OneCore::~OneCore() {
  const std::scoped_lock lock(mutex);
  --users[core_];
  sched_setaffinity(0, sizeof allowed_, &allowed_);
}

}  // namespace harnessgen::campaign
