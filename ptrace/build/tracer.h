// Runs a command under ptrace, with a seccomp filter that stops it only where it uses a file by name. It needs no
// privilege, and everything that the command started dies with the tracer.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "ptrace/build/observer.h"
#include "ptrace/build/paths.h"

namespace harnessgen::ptrace {

struct Launch {
  std::vector<std::string> arguments, environment;
  std::string folder;
  // Where it writes, with an empty input and a process group of its own. By default it shares the caller's.
  int output = -1;
  std::shared_ptr<const PathMap> paths = std::make_shared<PathMap>();  // The observer may add entries meanwhile.
  // Whether the tracer has to turn seen paths into stored ones. If not, `prepare` has mounted the one on the other.
  bool redirect = false;
  bool look_ups = false;          // Whether the observer is told of Access::kLookUp, which takes many more stops.
  std::function<bool()> prepare;  // Runs in the child. On failure it leaves errno set.
};

// Returns the command's exit status, and ends what it left running. Throws if it cannot be started or traced.
// Several threads may each trace a command at once.
int Trace(const Launch& launch, Observer& observer);

}  // namespace harnessgen::ptrace
