#include "ptrace/stepper/stepper.h"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace harnessgen::stepper {
namespace {

constexpr unsigned kRdi = 7;
volatile long total;

[[gnu::noinline]] void Add(long number, double /*in_xmm0*/) { total = total + number; }
[[gnu::noinline]] void Done() { asm volatile(""); }

// A program whose only child adds 1, 2 and 3.
pid_t Start() {
  const pid_t pid = fork();
  if (pid != 0) return pid;
  AskToBeTraced();
  raise(SIGSTOP);
  if (fork() == 0) {
    for (long number = 1; number <= 3; ++number) Add(number, 0.5);
    Done();
  }
  wait(nullptr);
  _exit(0);
}

TEST(Stepper, ReadsAndChangesAProgramAtItsBreakpoints) {
  const pid_t pid = Start();
  const ForkingProgram program(pid);
  {
    Tracee child(program.NextChild().value());
    const auto add = reinterpret_cast<uint64_t>(Add), done = reinterpret_cast<uint64_t>(Done);
    child.Break(add);
    child.Break(done);
    for (uint64_t number = 1; number <= 2; ++number) {
      ASSERT_EQ(child.Continue(), add);
      EXPECT_EQ(child.General(kRdi), number);
    }
    EXPECT_THAT(std::span(child.Vector(0).data(), 8), testing::ElementsAre(0, 0, 0, 0, 0, 0, 0xe0, 0x3f));
    child.SetGeneral(kRdi, 40);
    EXPECT_GT(child.Step(), add);
    child.Unbreak(add);
    ASSERT_EQ(child.Continue(), done);
    std::array<uint8_t, 2> bytes{};
    child.Read(reinterpret_cast<uint64_t>(&total), bytes);
    EXPECT_THAT(bytes, testing::ElementsAre(44, 0));
    EXPECT_EQ(child.Continue(), std::nullopt);
  }
  EXPECT_EQ(program.NextChild(), std::nullopt);
  EXPECT_EQ(waitpid(pid, nullptr, 0), pid);
}

}  // namespace
}  // namespace harnessgen::stepper
