// Two processes that take turns are several times faster on one core than on two, since nothing has to be woken.
#pragma once

#include <sched.h>

namespace harnessgen::campaign {

// Keeps the calling thread, and the programs that it starts, on one core for as long as it lives. It takes the core
// that the thread is on, unless others of this process have that one and leave another free.
class OneCore {
 public:
  OneCore();
  OneCore(const OneCore&) = delete;
  OneCore& operator=(const OneCore&) = delete;
  ~OneCore();

 private:
  cpu_set_t allowed_{};
  int core_;
};

}  // namespace harnessgen::campaign
