#include "ptrace/build/tracer.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <map>
#include <set>
#include <stdexcept>

#include "ptrace/build/interpreter.h"

namespace harnessgen::ptrace {
namespace {

constexpr long kOptions = PTRACE_O_EXITKILL | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC |
                          PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE;
constexpr int kAnyChild = WEXITED | WSTOPPED | __WALL | __WNOTHREAD;

struct StartFailure {
  enum Step { kPrepare, kFilter, kExecute } step;
  int error;
};

std::vector<char*> Pointers(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](const auto& word) { return const_cast<char*>(word.c_str()); });
  return pointers;
}

// In the child. Returns only on failure.
StartFailure::Step Become(const Launch& launch, const sock_fprog& filter, char** arguments, char** environment) {
  if (launch.output >= 0) {
    setpgid(0, 0);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(launch.output, STDOUT_FILENO);
    dup2(launch.output, STDERR_FILENO);
  }
  if (launch.prepare && !launch.prepare()) return StartFailure::kPrepare;
  const std::string folder = launch.redirect ? launch.paths->Stored(launch.folder) : launch.folder;
  if (!folder.empty() && chdir(folder.c_str()) != 0) return StartFailure::kPrepare;
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter) != 0) {
    return StartFailure::kFilter;
  }
  environ = environment;  // Its PATH is the one to search.
  execvp(arguments[0], arguments);
  return StartFailure::kExecute;
}

class Tracer {
 public:
  Tracer(const Launch& launch, Observer& observer)
      : launch_(launch), observer_(observer), interpreter_(launch, observer, placement_) {}
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer();

  int Run();

 private:
  struct Thread {
    ProcessId process;
    pid_t leader, parent;
    std::optional<PendingCall> pending;
  };

  void Start();
  void ThrowIfNotStarted() const;
  siginfo_t Next();
  void Stopped(pid_t id, int code);
  void Born(pid_t parent, bool maybe_thread);
  void Executed(pid_t id);
  bool Quiet() const;
  bool Serial() const;

  static void Resume(pid_t id, long signal = 0) { ::ptrace(PTRACE_CONT, id, nullptr, signal); }
  // Events are only peeked at, so that an exit can be handled before the parent sees it. Resuming clears a stop, and
  // this clears the rest.
  static void Consume(pid_t id) {
    siginfo_t ignored;
    waitid(P_PID, id, &ignored, kAnyChild | WNOHANG);
  }
  static pid_t EventMessage(pid_t id) {
    unsigned long message = 0;
    ::ptrace(PTRACE_GETEVENTMSG, id, nullptr, &message);
    return static_cast<pid_t>(message);
  }

  const Launch& launch_;
  Observer& observer_;
  Placement placement_;
  Interpreter interpreter_;
  pid_t root_ = -1;
  int channel_ = -1;
  ProcessId processes_ = 1;
  std::map<pid_t, Thread> threads_;
  std::set<pid_t> early_;  // Stopped before their parent reported their birth.
  std::set<pid_t> held_;
};

Tracer::~Tracer() {
  close(channel_);
  std::set<pid_t> left = early_;
  for (const auto& [id, thread] : threads_) left.insert(id);
  for (const pid_t id : left) kill(id, SIGKILL);
  for (siginfo_t event; !left.empty() && TEMP_FAILURE_RETRY(waitid(P_ALL, 0, &event, kAnyChild)) == 0;) {
    if (event.si_code != CLD_TRAPPED) {
      left.erase(event.si_pid);
    } else if (left.insert(event.si_pid).second) {
      kill(event.si_pid, SIGKILL);
    }
  }
}

void Tracer::Start() {
  std::vector<char*> arguments = Pointers(launch_.arguments), environment = Pointers(launch_.environment);
  const sock_fprog& filter = Filter(launch_.redirect || launch_.look_ups);
  int channel[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0 || (root_ = fork()) < 0) {
    throw std::runtime_error(fmt::format("cannot start {}: {}", arguments[0], std::strerror(errno)));
  }
  char go = 0;
  if (root_ == 0) {
    close(channel[0]);
    if (read(channel[1], &go, 1) != 1) _exit(127);
    const StartFailure failure{Become(launch_, filter, arguments.data(), environment.data()), errno};
    _exit(write(channel[1], &failure, sizeof failure) > 0 ? 127 : 126);
  }
  close(channel[1]);
  channel_ = channel[0];
  threads_.emplace(root_, Thread{0, root_});
  placement_.Add(root_);
  if (::ptrace(PTRACE_SEIZE, root_, nullptr, kOptions) != 0) {
    throw std::runtime_error(
        fmt::format("ptrace is forbidden here ({}). It needs kernel.yama.ptrace_scope below 2, a container that allows "
                    "it (docker run --cap-add=SYS_PTRACE), and no other tracer on this process",
                    std::strerror(errno)));
  }
  send(channel_, &go, 1, MSG_NOSIGNAL);
}

void Tracer::ThrowIfNotStarted() const {
  StartFailure failure{};
  if (recv(channel_, &failure, sizeof failure, MSG_DONTWAIT) != sizeof failure) return;
  constexpr const char* kSteps[] = {"cannot enter the folder of", "cannot set a seccomp filter on", "cannot run"};
  throw std::runtime_error(
      fmt::format("{} {}: {}", kSteps[failure.step], launch_.arguments[0], std::strerror(failure.error)));
}

int Tracer::Run() {
  Start();
  while (true) {
    const siginfo_t event = Next();
    const pid_t id = event.si_pid;
    placement_.Tick();
    if (event.si_code == CLD_TRAPPED || event.si_code == CLD_STOPPED) {
      Stopped(id, event.si_status);
      continue;
    }
    const int status = event.si_status + (event.si_code == CLD_EXITED ? 0 : 128);
    if (const auto thread = threads_.find(id); thread != threads_.end() && thread->second.leader == id) {
      observer_.Exited(thread->second.process, status);
    }
    Consume(id);
    threads_.erase(id);
    placement_.Remove(id);
    early_.erase(id);
    held_.erase(id);
    if (id != root_) continue;
    ThrowIfNotStarted();
    return status;
  }
}

siginfo_t Tracer::Next() {
  for (int quiet_looks = 0;;) {
    siginfo_t event{};
    if (TEMP_FAILURE_RETRY(waitid(P_ALL, 0, &event, kAnyChild | WNOWAIT | (held_.empty() ? 0 : WNOHANG))) != 0) {
      throw std::runtime_error(fmt::format("lost track of the build: {}", std::strerror(errno)));
    }
    if (event.si_pid != 0) return event;
    // One look could miss a thread that wakes another and falls asleep.
    quiet_looks = Quiet() ? quiet_looks + 1 : 0;
    if (quiet_looks == 3) std::ranges::for_each(std::exchange(held_, {}), [](pid_t id) { Resume(id); });
    usleep(200);
  }
}

bool Tracer::Quiet() const {
  return std::ranges::all_of(
      threads_, [&](const auto& thread) { return held_.contains(thread.first) || Tracee(thread.first).Asleep(); });
}

// Whether the processes form one line, in which each presumably waits for its child.
bool Tracer::Serial() const {
  std::set<pid_t> parents;
  return std::ranges::all_of(threads_, [&](const auto& thread) {
    return thread.first == thread.second.leader && parents.insert(thread.second.parent).second;
  });
}

void Tracer::Stopped(pid_t id, int code) {
  const auto found = threads_.find(id);
  if (found == threads_.end()) {
    early_.insert(id);
    return Consume(id);
  }
  Thread& thread = found->second;
  const int signal = code & 0xff;
  switch (code >> 8) {
    case PTRACE_EVENT_SECCOMP:
      thread.pending = interpreter_.Enter(thread.process, Tracee(id));
      ::ptrace(thread.pending ? PTRACE_SYSCALL : PTRACE_CONT, id, nullptr, nullptr);
      return;
    case PTRACE_EVENT_FORK:
    case PTRACE_EVENT_VFORK:
    case PTRACE_EVENT_CLONE:
      Born(id, code >> 8 == PTRACE_EVENT_CLONE);
      return Resume(id);
    case PTRACE_EVENT_EXEC:
      return Executed(id);
    case PTRACE_EVENT_STOP:
      ::ptrace(signal == SIGTRAP ? PTRACE_CONT : PTRACE_LISTEN, id, nullptr, nullptr);
      return;
    default:
      if (signal != (SIGTRAP | 0x80)) return Resume(id, signal);
      if (thread.pending) interpreter_.Leave(thread.process, Tracee(id), *std::exchange(thread.pending, {}));
      return Resume(id);
  }
}

void Tracer::Born(pid_t parent, bool maybe_thread) {
  const pid_t id = EventMessage(parent);
  if (id == 0) return;
  const Thread& from = threads_.at(parent);
  if (maybe_thread && tgkill(from.leader, id, 0) == 0) {
    threads_.emplace(id, Thread{from.process, from.leader});
  } else {
    threads_.emplace(id, Thread{processes_, id, from.leader});
    observer_.Forked(from.process, processes_++);
  }
  placement_.Add(id);
  placement_.Update(Serial());
  if (early_.erase(id)) Resume(id);
}

void Tracer::Executed(pid_t id) {
  Consume(id);  // The kernel refuses requests on a thread that took over its leader's id until it has been waited for.
  if (const pid_t former = EventMessage(id); former != id) {
    threads_.erase(former);
    placement_.Remove(former);
  }
  Thread& thread = threads_.at(id);
  thread.pending.reset();
  const Tracee tracee(id);
  const Verdict verdict = observer_.Executed(thread.process, tracee);
  if (!verdict.more_arguments.empty()) tracee.InsertArguments(verdict.position, verdict.more_arguments);
  if (verdict.action == Verdict::kSkip) tracee.ExitAtOnce();
  if (verdict.action == Verdict::kHold) {
    held_.insert(id);
  } else {
    Resume(id);
  }
}

}  // namespace

int Trace(const Launch& launch, Observer& observer) { return Tracer(launch, observer).Run(); }

}  // namespace harnessgen::ptrace
