#include "ptrace/build/tracee.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>

namespace harnessgen::ptrace {
namespace {

constexpr size_t kPage = 4096;

}  // namespace

unsigned long long& Argument(user_regs_struct& registers, int index) {
  using Registers = user_regs_struct;
  static constexpr unsigned long long Registers::* kOrder[] = {&Registers::rdi, &Registers::rsi, &Registers::rdx,
                                                               &Registers::r10, &Registers::r8,  &Registers::r9};
  return registers.*kOrder[index];
}

user_regs_struct Tracee::Registers() const {
  user_regs_struct registers{};
  ::ptrace(PTRACE_GETREGS, id_, nullptr, &registers);
  return registers;
}

void Tracee::SetRegisters(const user_regs_struct& registers) const {
  ::ptrace(PTRACE_SETREGS, id_, nullptr, &registers);
}

std::string Tracee::Read(uint64_t address, size_t size) const {
  std::string bytes(size, '\0');
  const iovec ours{bytes.data(), size}, theirs{reinterpret_cast<void*>(address), size};
  bytes.resize(std::max<ssize_t>(0, process_vm_readv(id_, &ours, 1, &theirs, 1, 0)));
  return bytes;
}

std::string Tracee::ReadPath(uint64_t address) const {
  std::string path;
  while (path.size() < PATH_MAX) {
    const uint64_t next = address + path.size();
    const std::string piece = Read(next, std::min<size_t>(256, kPage - next % kPage));
    path += piece.c_str();  // NOLINT(readability-redundant-string-cstr): up to the first zero.
    if (piece.empty() || piece.contains('\0')) break;
  }
  return path;
}

bool Tracee::Write(uint64_t address, std::string_view bytes) const {
  const iovec ours{const_cast<char*>(bytes.data()), bytes.size()};
  const iovec theirs{reinterpret_cast<void*>(address), bytes.size()};
  if (process_vm_writev(id_, &ours, 1, &theirs, 1, 0) == static_cast<ssize_t>(bytes.size())) return true;
  // This slower way can also write code, and grow the stack.
  const int memory = open(Entry("mem").c_str(), O_WRONLY | O_CLOEXEC);
  const ssize_t written = pwrite(memory, bytes.data(), bytes.size(), static_cast<off_t>(address));
  close(memory);
  return written == static_cast<ssize_t>(bytes.size());
}

std::vector<Tracee::Descriptor> Tracee::Descriptors() const {
  std::vector<Descriptor> descriptors;
  DIR* folder = opendir(Entry("fd").c_str());
  if (!folder) return {};
  while (const dirent* entry = readdir(folder)) {
    struct stat link{};  // Its permissions tell how the descriptor was opened.
    char target[PATH_MAX];
    const ssize_t size = entry->d_name[0] == '.' ? 0 : readlinkat(dirfd(folder), entry->d_name, target, sizeof target);
    if (size <= 0 || fstatat(dirfd(folder), entry->d_name, &link, AT_SYMLINK_NOFOLLOW) != 0) continue;
    descriptors.push_back({std::stoi(entry->d_name),
                           {target, static_cast<size_t>(size)},
                           (link.st_mode & S_IRUSR) != 0,
                           (link.st_mode & S_IWUSR) != 0});
  }
  closedir(folder);
  return descriptors;
}

bool Tracee::Asleep() const {
  const std::string status = Content("stat");
  const size_t name_end = status.rfind(") ");
  return name_end == std::string::npos || status[name_end + 2] == 'S';
}

void Tracee::ExitAtOnce() const {
  Write(Registers().rip, std::string_view("\x31\xff\xb8\xe7\0\0\0\x0f\x05", 9));  // exit_group(0)
}

void Tracee::InsertArguments(size_t position, const std::vector<std::string>& words) const {
  // The stack starts with a table: argc, argv, envp and the auxiliary vector. A longer copy goes below the new strings.
  user_regs_struct registers = Registers();
  std::vector<uint64_t> table;
  const auto take = [&] {
    uint64_t word = 0;
    const std::string bytes = Read(registers.rsp + 8 * table.size(), 8);
    std::memcpy(&word, bytes.data(), bytes.size());
    return table.emplace_back(word);
  };
  take();
  for (int lists = 0; lists < 2;) lists += take() == 0;
  for (bool more = true; more; take()) more = take() != 0;

  uint64_t top = registers.rsp;
  for (const std::string& word : words) {
    top -= word.size() + 1;
    if (!Write(top, {word.c_str(), word.size() + 1})) return;
    table.insert(table.begin() + static_cast<ptrdiff_t>(++position), top);
    ++table[0];
  }
  registers.rsp = (top - 8 * table.size()) & ~uint64_t{15};
  if (Write(registers.rsp, {reinterpret_cast<const char*>(table.data()), 8 * table.size()})) SetRegisters(registers);
}

std::string Tracee::Entry(std::string_view name) const { return fmt::format("/proc/{}/{}", id_, name); }

std::string Tracee::Link(std::string_view name) const {
  char target[PATH_MAX];
  return {target, static_cast<size_t>(std::max<ssize_t>(0, readlink(Entry(name).c_str(), target, sizeof target)))};
}

std::string Tracee::Content(std::string_view name) const {
  const int file = open(Entry(name).c_str(), O_RDONLY | O_CLOEXEC);
  std::string content;
  char piece[4 * kPage];
  for (ssize_t size = sizeof piece; size == sizeof piece;) {
    size = read(file, piece, sizeof piece);
    content.append(piece, std::max<ssize_t>(0, size));
  }
  close(file);
  return content;
}

std::vector<std::string> Tracee::Words(std::string_view name) const {
  const std::string content = Content(name);
  std::vector<std::string> words;
  for (size_t at = 0; at < content.size(); at += words.back().size() + 1) words.emplace_back(content.c_str() + at);
  return words;
}

}  // namespace harnessgen::ptrace
