#include "harnessgen/toolchain/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstring>
#include <thread>

#include "harnessgen/toolchain/error.h"

namespace harnessgen {
namespace {

std::atomic<bool> interrupted;

std::string Drain(int descriptor) {
  struct stat status{};
  fstat(descriptor, &status);
  std::string text(status.st_size, '\0');
  text.resize(std::max<ssize_t>(0, pread(descriptor, text.data(), text.size(), 0)));
  return text;
}

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> Environment(const std::map<std::string, std::string>& added) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry) {
    if (!added.contains(std::string(*entry, strcspn(*entry, "=")))) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : added) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

}  // namespace

Process::Process(const Invocation& invocation) {
  std::vector<std::string> arguments = invocation.arguments, environment = Environment(invocation.environment);
  const std::vector<char*> argv = Pointers(arguments), envp = Pointers(environment);
  if (!invocation.folder.empty() && !fs::is_directory(invocation.folder))
    throw Error("cannot run {} in {}: there is no such folder", argv[0], invocation.folder.string());
  const auto sink = [&] {
    return invocation.discard_output ? open("/dev/null", O_RDWR | O_CLOEXEC) : memfd_create("output", MFD_CLOEXEC);
  };
  out_ = sink();
  err_ = sink();
  int failure[2];
  if (pipe2(failure, O_CLOEXEC) != 0) throw Error("cannot start {}: {}", argv[0], std::strerror(errno));
  pid_ = fork();
  if (pid_ == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(out_, STDOUT_FILENO);
    dup2(err_, STDERR_FILENO);
    for (const int descriptor : invocation.inherited) fcntl(descriptor, F_SETFD, 0);
    if (invocation.folder.empty() || chdir(invocation.folder.c_str()) == 0) {
      if (invocation.before_exec) invocation.before_exec();
      execvpe(argv[0], argv.data(), envp.data());
    }
    const int cause = errno;
    _exit(write(failure[1], &cause, sizeof cause) > 0 ? 127 : 126);
  }
  int cause = pid_ < 0 ? errno : 0;
  close(failure[1]);
  if (pid_ > 0 && TEMP_FAILURE_RETRY(read(failure[0], &cause, sizeof cause)) > 0) Reap();
  close(failure[0]);
  if (cause != 0) {
    close(out_);
    close(err_);
    throw Error("cannot run {}: {}", argv[0], std::strerror(cause));
  }
  watch_ = static_cast<int>(syscall(SYS_pidfd_open, pid_, 0));
}

Process::~Process() {
  Kill();
  for (const int descriptor : {watch_, out_, err_}) close(descriptor);
}

std::optional<Exit> Process::Wait(std::optional<Seconds> limit) {
  if (exit_) return exit_;
  const auto start = std::chrono::steady_clock::now();
  pollfd ended{.fd = watch_, .events = POLLIN};
  for (int ready = -1; ready < 0;) {
    const Seconds left = limit.value_or(Seconds()) - (std::chrono::steady_clock::now() - start);
    ready = poll(&ended, 1, limit ? static_cast<int>(std::clamp(std::ceil(left.count() * 1000), 0.0, 2e9)) : -1);
    if (ready == 0) return std::nullopt;
  }
  return Kill();  // What it left running goes too.
}

Exit Process::Kill() {
  if (exit_) return *exit_;
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  return Reap();
}

Exit Process::Reap() {
  int status = 0;
  rusage usage{};
  TEMP_FAILURE_RETRY(wait4(pid_, &status, 0, &usage));
  const auto seconds = [](timeval time) { return time.tv_sec + time.tv_usec / 1e6; };
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  exit_ = Exit{.status = signal ? 128 + signal : WEXITSTATUS(status),
               .signal = signal,
               .cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime),
               .out = Drain(out_),
               .err = Drain(err_)};
  return *exit_;
}

Exit Run(const Invocation& invocation, std::optional<Seconds> limit) {
  Process process(invocation);
  if (std::optional<Exit> exit = process.Wait(limit)) return *std::move(exit);
  Exit exit = process.Kill();
  exit.timed_out = true;
  return exit;
}

std::optional<fs::path> FindProgram(const std::string& name) {
  const auto runs = [](const fs::path& path) { return access(path.c_str(), X_OK) == 0 && !fs::is_directory(path); };
  if (name.contains('/')) return runs(name) ? std::optional<fs::path>(name) : std::nullopt;
  const char* variable = getenv("PATH");
  for (std::string_view rest = variable ? variable : "/usr/bin:/bin"; !rest.empty();) {
    const size_t end = std::min(rest.find(':'), rest.size());
    if (fs::path path = fs::path(rest.substr(0, end)) / name; runs(path)) return path;
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return std::nullopt;
}

std::string ShellQuote(std::string_view word) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) || (c != 0 && std::strchr("_-+=/.,:@%", c)); };
  if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string ShellJoin(const std::vector<std::string>& words) {
  std::string command;
  for (const std::string& word : words) command += (command.empty() ? "" : " ") + ShellQuote(word);
  return command;
}

std::vector<std::string> ShellSplit(const std::string& command) {
  // Unlike wordexp, this expands nothing, and takes braces and brackets as they are.
  std::vector<std::string> words;
  bool within = false;
  char quote = 0;
  for (size_t at = 0; at < command.size(); ++at) {
    const char c = command[at];
    if (!quote && std::isspace(static_cast<unsigned char>(c))) {
      within = false;
      continue;
    }
    if (!std::exchange(within, true)) words.emplace_back();
    if (c == '\\' && at + 1 < command.size() && (!quote || (quote == '"' && std::strchr("\"\\$`", command[at + 1])))) {
      words.back() += command[++at];
    } else if (quote ? c == quote : c == '"' || c == '\'') {
      quote = quote ? '\0' : c;
    } else {
      words.back() += c;
    }
  }
  if (quote) throw Error("a quotation mark is not closed in: {}", command);
  return words;
}

void DeferInterrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool Interrupted() { return interrupted; }

void ParallelFor(size_t count, unsigned threads, const std::function<void(size_t)>& job) {
  std::atomic<size_t> next = 0;
  std::vector<std::exception_ptr> failures(count);
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) {
      try {
        job(index);
      } catch (...) {
        failures[index] = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> others;
    for (size_t i = 1; i < std::min<size_t>(threads, count); ++i) others.emplace_back(work);
    work();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace harnessgen
