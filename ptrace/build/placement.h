// Keeps the tracer and a build on one core while the build runs one program at a time. They take turns anyway, and
// waking another core at each stop costs more than all else that the tracer does.
#pragma once

#include <sched.h>

#include <chrono>
#include <set>

namespace harnessgen::ptrace {

class Placement {
 public:
  Placement();
  Placement(const Placement&) = delete;
  Placement& operator=(const Placement&) = delete;
  ~Placement();

  void Add(pid_t thread);
  void Remove(pid_t thread) { threads_.erase(thread); }

  // `serial` says that only one of the threads has work to do.
  void Update(bool serial);
  // The build chooses its own cores, so it is left alone from now on.
  void Yield();
  // For each stop. Now and then the scheduler gets to move the tracer to a quieter core, and the build follows.
  void Tick();

 private:
  void Gather();
  void Apply(const cpu_set_t& cores) const;

  cpu_set_t allowed_{};
  std::set<pid_t> threads_;
  bool enabled_, gathered_ = false, roaming_ = false;
  std::chrono::steady_clock::time_point since_;
};

}  // namespace harnessgen::ptrace
