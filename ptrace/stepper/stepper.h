// Watches chosen instructions of an unmodified x86-64 program. Stepping through every instruction would be ten
// thousand times slower than running, so it stops only at breakpoints.
#pragma once

#include <sys/types.h>
#include <sys/user.h>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

namespace harnessgen::stepper {

// Call this in a child between fork and exec.
void AskToBeTraced();

// One stopped process. Failures of ptrace itself throw std::system_error.
class Tracee {
 public:
  explicit Tracee(pid_t pid) : pid_(pid) {}
  Tracee(const Tracee&) = delete;
  Tracee& operator=(const Tracee&) = delete;
  ~Tracee();  // Kills it.

  void Break(uint64_t address);
  void Unbreak(uint64_t address);

  // Runs to the next breakpoint and returns its address. Empty once the process has ended.
  std::optional<uint64_t> Continue();
  // Runs one instruction and returns the address of the next.
  std::optional<uint64_t> Step();

  // By x86's own numbering: rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8 and on.
  uint64_t General(unsigned number) const;
  void SetGeneral(unsigned number, uint64_t value);
  const user_regs_struct& registers() const { return registers_; }
  std::array<uint8_t, 64> Vector(unsigned number) const;
  uint64_t Mask(unsigned number) const;

  // What is not mapped reads as zeros.
  void Read(uint64_t address, std::span<uint8_t> bytes) const;
  // Returns the byte that was there.
  uint8_t Poke(uint64_t address, uint8_t byte) const;

 private:
  bool Resume(bool single_step);
  void ReadExtendedState(unsigned component, size_t offset, std::span<uint8_t> bytes) const;

  pid_t pid_;
  bool ended_ = false;
  bool stepped_ = false;  // Step led here, so a breakpoint at this address has not been reported yet.
  user_regs_struct registers_{};
  std::map<uint64_t, uint8_t> replaced_;
};

// A program that asked to be traced, and that forks one child after another. Forks share a memory layout, which
// separate runs of a program do not. The caller ends the program, on the thread that started it.
class ForkingProgram {
 public:
  explicit ForkingProgram(pid_t pid);

  // The next child, stopped before its first instruction. Empty if the program ends first.
  std::optional<pid_t> NextChild() const;

 private:
  pid_t pid_;
};

}  // namespace harnessgen::stepper
