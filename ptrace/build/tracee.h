// A thread that is stopped under ptrace: its registers, its memory and what /proc says about it.
#pragma once

#include <sys/types.h>
#include <sys/user.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace harnessgen::ptrace {

// An argument of the system call that `registers` are about to make.
unsigned long long& Argument(user_regs_struct& registers, int index);

class Tracee {
 public:
  struct Descriptor {
    int number;
    std::string target;  // A path, or a name such as "pipe:[7]".
    bool readable, writable;
  };

  explicit Tracee(pid_t id) : id_(id) {}

  pid_t id() const { return id_; }
  user_regs_struct Registers() const;
  void SetRegisters(const user_regs_struct& registers) const;

  // Shorter than `size` where the memory ends.
  std::string Read(uint64_t address, size_t size) const;
  std::string ReadPath(uint64_t address) const;
  bool Write(uint64_t address, std::string_view bytes) const;

  std::string Folder() const { return Link("cwd"); }
  std::string Image() const { return Link("exe"); }
  std::string Target(int descriptor) const { return Link("fd/" + std::to_string(descriptor)); }
  std::vector<std::string> Arguments() const { return Words("cmdline"); }
  std::vector<std::string> Environment() const { return Words("environ"); }
  std::vector<Descriptor> Descriptors() const;
  // Whether it waits for something other than the processor, the disk or its tracer.
  bool Asleep() const;

  // These two are for the stop just after an exec.
  void ExitAtOnce() const;
  void InsertArguments(size_t position, const std::vector<std::string>& words) const;

 private:
  std::string Entry(std::string_view name) const;
  std::string Link(std::string_view name) const;
  std::string Content(std::string_view name) const;
  std::vector<std::string> Words(std::string_view name) const;

  pid_t id_;
};

}  // namespace harnessgen::ptrace
