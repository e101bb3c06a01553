// What the build tracer tells its user, and what the user may decide.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ptrace/build/tracee.h"

namespace harnessgen::ptrace {

// Processes are numbered from 0 in the order of their birth. A process's threads share its number.
using ProcessId = size_t;

enum class Access {
  kRead,
  kFollow,  // Went through this symbolic link.
  kWrite,
  kAppend,
  kRemove,
  kMakeFolder,
  kWantFolder,  // Would have made this folder, but it was there.
  kLookUp,      // Found it there, or entered or listed it.
};

// What becomes of a program that is about to start.
struct Verdict {
  enum Action {
    kRun,
    kSkip,  // It exits with status 0.
    kHold,  // It starts once nothing else in the build can go on.
  } action = kRun;
  std::vector<std::string> more_arguments;
  size_t position = 1;  // Where they are inserted.
};

// Paths are canonical, and as the build sees them. Only calls that succeed are told.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void Forked(ProcessId parent, ProcessId child) = 0;
  virtual Verdict Executed(ProcessId process, const Tracee& tracee) = 0;
  // Comes before the process's parent can learn of it. A signal gives 128 + its number.
  virtual void Exited(ProcessId process, int status) = 0;

  virtual void Accessed(ProcessId process, Access access, const std::string& path) = 0;
  virtual void Renamed(ProcessId process, const std::string& from, const std::string& to) = 0;
  virtual void Linked(ProcessId process, const std::string& target, const std::string& link) = 0;
  // If not, the call fails as on a read-only file system.
  virtual bool MayChange(const std::string& /*path*/, bool /*exists*/) { return true; }

  // The process did something through which it could use files unseen, such as calling a server.
  virtual void Obscured(ProcessId process, const std::string& how) = 0;
};

}  // namespace harnessgen::ptrace
