// Reads the system call at which a thread has stopped, tells the observer what it does to files, and redirects or
// refuses it where need be.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "ptrace/build/calls.h"
#include "ptrace/build/observer.h"
#include "ptrace/build/paths.h"
#include "ptrace/build/placement.h"
#include "ptrace/build/tracer.h"

namespace harnessgen::ptrace {

// A call whose result has to be seen.
struct PendingCall {
  const Call* call;
  user_regs_struct registers;  // As the program set them.
  bool redirected = false;
  uint64_t flags = 0;
  Resolved file, second;
  std::vector<std::string> first_arguments;  // If any, they take the place of an exec's first one.
};

class Interpreter {
 public:
  Interpreter(const Launch& launch, Observer& observer, Placement& placement)
      : paths_(*launch.paths),
        redirecting_(launch.redirect),
        look_ups_(launch.look_ups),
        observer_(observer),
        placement_(placement) {}

  std::optional<PendingCall> Enter(ProcessId process, const Tracee& tracee);
  void Leave(ProcessId process, const Tracee& tracee, PendingCall pending);

 private:
  Resolved Resolve(const Tracee& tracee, user_regs_struct& registers, PathArguments where, bool follow);
  void FollowScript(ProcessId process, const Tracee& tracee, PendingCall& pending);
  bool Redirect(const Tracee& tracee, PendingCall& pending) const;
  void Connect(ProcessId process, const Tracee& tracee, user_regs_struct& registers);
  void TellRead(ProcessId process, const Resolved& file);
  void TellChange(ProcessId process, const Tracee& tracee, PendingCall& pending);

  const PathMap& paths_;
  bool redirecting_, look_ups_;
  Observer& observer_;
  Placement& placement_;
  // Most calls open the same few system files, which a build does not change.
  std::unordered_map<std::string, Resolved> system_files_;
};

}  // namespace harnessgen::ptrace
