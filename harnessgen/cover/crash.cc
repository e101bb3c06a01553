#include "harnessgen/cover/crash.h"

#include <re2/re2.h>

#include <csignal>
#include <cstring>
#include <ctime>

#include "harnessgen/cover/plain_build.h"

namespace harnessgen::cover {
namespace {

// Returns whether it had to be stopped. SIGABRT makes the sanitizer print where it was.
bool Await(Process& process) {
  const auto start = std::chrono::steady_clock::now();
  clockid_t clock{};
  clock_getcpuclockid(process.pid(), &clock);
  while (!process.Wait(Seconds(0.05))) {
    timespec used{};
    clock_gettime(clock, &used);
    if (used.tv_sec < kHangSeconds && std::chrono::steady_clock::now() - start < Seconds(10 * kHangSeconds)) continue;
    kill(process.pid(), SIGABRT);
    process.Wait(Seconds(20));
    return true;
  }
  return false;
}

std::vector<Place> ReadStack(std::string_view report) {
  static const RE2 kFrame(R"(\n +#([0-9]+) \|([^\n]*)\|([0-9]+)\|([0-9]+))", RE2::Latin1);
  re2::StringPiece rest(report.data(), report.size());
  std::vector<Place> stack;
  unsigned number = 0;
  // Later stacks say where the memory came from.
  for (Place place; RE2::FindAndConsume(&rest, kFrame, &number, &place.file, &place.line, &place.column) &&
                    (number > 0 || stack.empty());) {
    stack.push_back(place);
  }
  return stack;
}

std::string ReadCause(const std::string& report, int signal) {
  static const RE2 kAssertion("Assertion `([^\n]*)' failed", RE2::Latin1),
      kUndefined("runtime error: ([^\n]*)", RE2::Latin1), kKind(R"(SUMMARY: \w+Sanitizer: ([-\w]+))", RE2::Latin1),
      kAccess("(READ|WRITE) of size ([0-9]+)", RE2::Latin1), kNull("address points to the zero page", RE2::Latin1);
  std::string text, size;
  if (RE2::PartialMatch(report, kAssertion, &text)) return "the assertion `" + text + "` fails";
  if (RE2::PartialMatch(report, kUndefined, &text)) return text;
  if (!RE2::PartialMatch(report, kKind, &text)) return strsignal(signal);
  if (text == "ABRT") return "abort() is called";
  if (text == "FPE") return "a division overflows, or is by zero";
  if (text == "SEGV")
    return RE2::PartialMatch(report, kNull) ? "a null pointer is followed" : "a bad pointer is followed";
  if (text == "use-after-poison") text = "heap-buffer-overflow";
  std::string access;
  return RE2::PartialMatch(report, kAccess, &access, &size)
             ? fmt::format("{}: a {} of {} byte{}", text, access == "READ" ? "read" : "write", size,
                           size == "1" ? "" : "s")
             : text;
}

}  // namespace

std::optional<Crash> Provoke(const fs::path& binary, bool confined) {
  const ScratchFolder scratch;
  Invocation invocation = PlainRun(binary, scratch.path(), confined);
  for (const char* options : {"ASAN_OPTIONS", "UBSAN_OPTIONS"})
    invocation.environment[options] += ":stack_trace_format='    #%n |%s|%l|%c'";
  Process process(invocation);
  const bool stopped = Await(process);
  const Exit exit = process.Kill();
  constexpr size_t kLongestReport = 256 << 10;
  const std::string report = exit.err.substr(exit.err.size() - std::min(exit.err.size(), kLongestReport));
  Crash crash{.hang = stopped, .stack = ReadStack(report)};
  if (!stopped && crash.stack.empty() && (exit.signal == 0 || exit.signal == SIGXFSZ)) return {};
  crash.what = stopped ? fmt::format("it does not return within {} s", kHangSeconds) : ReadCause(report, exit.signal);
  static const RE2 kOwnMemory(R"(allocated by .*\n.*\n +#1 \|.*/reproducer\.c)", RE2::Latin1);
  if (crash.what == "out-of-memory" || crash.what == "allocation-size-too-big") crash.excuse = "memory ran out";
  if (crash.what == "alloc-dealloc-mismatch" && RE2::PartialMatch(report, kOwnMemory))
    crash.excuse = "it takes over an argument that had to be allocated in another way";
  crash.assertion = crash.what.starts_with("the assertion");
  return crash;
}

}  // namespace harnessgen::cover
