#include "ptrace/build/placement.h"

namespace harnessgen::ptrace {
namespace {

constexpr std::chrono::milliseconds kStay(100);

}  // namespace

Placement::Placement() : enabled_(sched_getaffinity(0, sizeof allowed_, &allowed_) == 0 && CPU_COUNT(&allowed_) > 1) {}

Placement::~Placement() {
  threads_.clear();
  Update(false);
}

void Placement::Add(pid_t thread) {
  threads_.insert(thread);
  // It may have been born just before its parent was let go.
  if (enabled_ && !gathered_) sched_setaffinity(thread, sizeof allowed_, &allowed_);
}

void Placement::Update(bool serial) {
  if (!enabled_ || serial == gathered_) return;
  gathered_ = serial;
  serial ? Gather() : Apply(allowed_);
}

void Placement::Yield() {
  Update(false);
  enabled_ = false;
}

void Placement::Tick() {
  if (!gathered_) return;
  if (roaming_) return Gather();
  roaming_ = std::chrono::steady_clock::now() - since_ > kStay;
  if (roaming_) sched_setaffinity(0, sizeof allowed_, &allowed_);
}

void Placement::Gather() {
  cpu_set_t here{};
  CPU_SET(sched_getcpu(), &here);
  Apply(here);
  roaming_ = false;
  since_ = std::chrono::steady_clock::now();
}

void Placement::Apply(const cpu_set_t& cores) const {
  sched_setaffinity(0, sizeof cores, &cores);
  for (const pid_t thread : threads_) sched_setaffinity(thread, sizeof cores, &cores);
}

}  // namespace harnessgen::ptrace
