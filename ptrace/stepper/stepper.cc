#include "ptrace/stepper/stepper.h"

#include <cpuid.h>
#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>
#include <vector>

namespace harnessgen::stepper {
namespace {

constexpr uint8_t kInt3 = 0xcc;

using R = user_regs_struct;
constexpr std::array kGeneral = {&R::rax, &R::rcx, &R::rdx, &R::rbx, &R::rsp, &R::rbp, &R::rsi, &R::rdi,
                                 &R::r8,  &R::r9,  &R::r10, &R::r11, &R::r12, &R::r13, &R::r14, &R::r15};

template <typename Address, typename Data>
long Request(__ptrace_request request, pid_t pid, Address address, Data data) {
  errno = 0;
  const long result = ptrace(request, pid, address, data);
  if (errno) throw std::system_error(errno, std::generic_category(), "ptrace");
  return result;
}

// How the process stopped, or empty if it ended. An end is left for whoever reaps the process.
std::optional<int> AwaitStop(pid_t pid) {
  siginfo_t info{};
  while (waitid(P_PID, pid, &info, WEXITED | WSTOPPED | WNOWAIT | __WALL) != 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "waitid");
  }
  return info.si_code == CLD_TRAPPED ? std::optional(info.si_status) : std::nullopt;
}

}  // namespace

void AskToBeTraced() {
  if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0) _exit(126);
}

Tracee::~Tracee() {
  if (!ended_) kill(pid_, SIGKILL);
  while (waitpid(pid_, nullptr, __WALL) < 0 && errno == EINTR) {
  }
}

uint8_t Tracee::Poke(uint64_t address, uint8_t byte) const {
  const uint64_t aligned = address & ~uint64_t{7}, shift = address % 8 * 8;
  const uint64_t word = Request(PTRACE_PEEKDATA, pid_, aligned, nullptr);
  Request(PTRACE_POKEDATA, pid_, aligned, (word & ~(uint64_t{0xff} << shift)) | uint64_t{byte} << shift);
  return word >> shift;
}

void Tracee::Break(uint64_t address) {
  if (!replaced_.contains(address)) replaced_[address] = Poke(address, kInt3);
}

void Tracee::Unbreak(uint64_t address) {
  const auto found = replaced_.extract(address);
  if (found && !ended_) Poke(address, found.mapped());
}

// Signals other than our own traps go to the process.
bool Tracee::Resume(bool single_step) {
  for (long signal = 0; !ended_;) {
    Request(single_step ? PTRACE_SINGLESTEP : PTRACE_CONT, pid_, nullptr, signal);
    const std::optional<int> stop = AwaitStop(pid_);
    ended_ = !stop;
    if (ended_) break;
    signal = *stop & 0xff;
    if (signal != SIGTRAP) continue;
    Request(PTRACE_GETREGS, pid_, nullptr, &registers_);
    if (single_step || replaced_.contains(registers_.rip - 1)) return true;
  }
  return false;
}

std::optional<uint64_t> Tracee::Step() {
  const uint64_t address = registers_.rip;
  const bool broken = replaced_.contains(address);
  Unbreak(address);
  if (!Resume(true)) return std::nullopt;
  if (broken) Break(address);
  stepped_ = true;
  return registers_.rip;
}

std::optional<uint64_t> Tracee::Continue() {
  // A string instruction takes one step for each repeat.
  for (const uint64_t address = registers_.rip;
       !stepped_ && replaced_.contains(address) && registers_.rip == address;) {
    if (!Step()) return std::nullopt;
    stepped_ = registers_.rip != address;
  }
  stepped_ = false;
  if (!Resume(false)) return std::nullopt;
  --registers_.rip;
  Request(PTRACE_SETREGS, pid_, nullptr, &registers_);
  return registers_.rip;
}

uint64_t Tracee::General(unsigned number) const { return registers_.*kGeneral.at(number); }

void Tracee::SetGeneral(unsigned number, uint64_t value) {
  registers_.*kGeneral.at(number) = value;
  Request(PTRACE_SETREGS, pid_, nullptr, &registers_);
}

// The kernel lays the registers out as XSAVE does, and the CPU says where each component of that is.
void Tracee::ReadExtendedState(unsigned component, size_t offset, std::span<uint8_t> bytes) const {
  constexpr unsigned kStateLeaf = 13, kXmmOffset = 160;
  unsigned size = 0, start = 0, unused = 0;
  __cpuid_count(kStateLeaf, component, size, start, unused, unused);
  if (component == 1) start = kXmmOffset;
  if (component != 1 && size == 0) return;
  std::vector<uint8_t> state((start + offset + bytes.size() + 7) / 8 * 8);
  iovec buffer{state.data(), state.size()};
  Request(PTRACE_GETREGSET, pid_, long{NT_X86_XSTATE}, &buffer);
  std::copy_n(&state[start + offset], bytes.size(), bytes.begin());
}

std::array<uint8_t, 64> Tracee::Vector(unsigned number) const {
  constexpr unsigned kXmm = 1, kYmmHigh = 2, kZmmHigh = 6, kUpperZmm = 7;
  std::array<uint8_t, 64> value{};
  const std::span bytes(value);
  if (number >= 16) {
    ReadExtendedState(kUpperZmm, 64 * (number - 16), bytes);
  } else {
    ReadExtendedState(kXmm, 16 * number, bytes.first(16));
    ReadExtendedState(kYmmHigh, 16 * number, bytes.subspan(16, 16));
    ReadExtendedState(kZmmHigh, 32 * number, bytes.subspan(32));
  }
  return value;
}

uint64_t Tracee::Mask(unsigned number) const {
  constexpr unsigned kMasks = 5;
  uint64_t value = 0;
  ReadExtendedState(kMasks, 8 * number, {reinterpret_cast<uint8_t*>(&value), 8});
  return value;
}

void Tracee::Read(uint64_t address, std::span<uint8_t> bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const uint64_t skipped = (address + done) % 8;
    errno = 0;
    const long word = ptrace(PTRACE_PEEKDATA, pid_, address + done - skipped, nullptr);
    for (uint64_t at = skipped; at < 8 && done < bytes.size(); ++at) bytes[done++] = errno ? 0 : word >> 8 * at;
  }
}

ForkingProgram::ForkingProgram(pid_t pid) : pid_(pid) {
  if (!AwaitStop(pid)) throw std::system_error(EPERM, std::generic_category(), "ptrace");
  Request(PTRACE_SETOPTIONS, pid, nullptr, long{PTRACE_O_TRACEFORK | PTRACE_O_EXITKILL});
}

std::optional<pid_t> ForkingProgram::NextChild() const {
  for (long signal = 0;;) {
    Request(PTRACE_CONT, pid_, nullptr, signal);
    const std::optional<int> stop = AwaitStop(pid_);
    if (!stop) return std::nullopt;
    signal = *stop;
    if (*stop >> 8 != PTRACE_EVENT_FORK) continue;
    unsigned long child = 0;
    Request(PTRACE_GETEVENTMSG, pid_, nullptr, &child);
    if (!AwaitStop(child)) return std::nullopt;
    Request(PTRACE_SETOPTIONS, child, nullptr, long{PTRACE_O_EXITKILL});
    return child;
  }
}

}  // namespace harnessgen::stepper
