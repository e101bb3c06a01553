// Running other programs. Each child leads a process group, which is killed with it and when harnessgen dies.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harnessgen/toolchain/files.h"

namespace harnessgen {

using Seconds = std::chrono::duration<double>;

struct Invocation {
  std::vector<std::string> arguments;
  fs::path folder;                                 // Where it runs; empty for here.
  std::map<std::string, std::string> environment;  // Added to ours.
  std::vector<int> inherited;                      // Descriptors that stay open in the child.
  std::function<void()> before_exec;               // Runs in the child, after the fork.
  bool discard_output = false;
};

struct Exit {
  int status = 0;  // 128 + the signal, if one ended it.
  int signal = 0;
  bool timed_out = false;
  double cpu_seconds = 0;
  std::string out, err;

  bool ok() const { return status == 0; }
};

// A running program whose input is empty and whose output is kept.
class Process {
 public:
  explicit Process(const Invocation& invocation);  // Throws if the program cannot be started.
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  // Empty if it still runs after `limit`.
  std::optional<Exit> Wait(std::optional<Seconds> limit = {});
  Exit Kill();

 private:
  Exit Reap();

  pid_t pid_ = -1;
  int watch_ = -1, out_ = -1, err_ = -1;
  std::optional<Exit> exit_;
};

// Runs a program to its end, or kills it at `limit`.
Exit Run(const Invocation& invocation, std::optional<Seconds> limit = {});

// Looks a program up as the shell would.
std::optional<fs::path> FindProgram(const std::string& name);

// Words to a shell command, and back.
std::string ShellQuote(std::string_view word);
std::string ShellJoin(const std::vector<std::string>& words);
std::vector<std::string> ShellSplit(const std::string& command);

// From this call on, Ctrl-C and SIGTERM only set a flag, so that a command can save its work. A second one ends it.
void DeferInterrupts();
bool Interrupted();

// Calls `job` with 0 to count - 1 on up to `threads` threads, and rethrows the exception of the lowest index.
void ParallelFor(size_t count, unsigned threads, const std::function<void(size_t)>& job);

}  // namespace harnessgen
