#include "ptrace/build/interpreter.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "ptrace/build/script.h"

namespace harnessgen::ptrace {
namespace {

using enum Effect;

constexpr uint64_t kCodeSegment64 = 0x33, kRedZone = 128;
constexpr int kMostNestedScripts = 4;  // The kernel's own limit.

bool IsSystemPath(std::string_view path) {
  return path.starts_with("/usr/") || path.starts_with("/lib") || path.starts_with("/etc/") ||
         path.starts_with("/bin/");
}

uint64_t Flags(const Tracee& tracee, const Call& call, user_regs_struct& registers) {
  if (call.flags < 0) return 0;
  uint64_t flags = Argument(registers, call.flags);
  if (call.number == SYS_openat2) tracee.Read(flags, sizeof flags).copy(reinterpret_cast<char*>(&flags), sizeof flags);
  return flags;
}

bool Follows(const Call& call, uint64_t flags) {
  if (call.effect == kOpen) return !(flags & O_NOFOLLOW) && (flags & (O_CREAT | O_EXCL)) != (O_CREAT | O_EXCL);
  return call.follows ? !(flags & AT_SYMLINK_NOFOLLOW) : (flags & AT_SYMLINK_FOLLOW) != 0;
}

bool Changes(const PendingCall& pending) {
  const Effect effect = pending.call->effect;
  if (effect != kOpen) return effect != kExecute && effect != kLookUp;
  if (pending.file.type != 0 && pending.file.type != S_IFREG) return false;
  return (pending.flags & O_ACCMODE) != O_RDONLY || (pending.flags & (O_CREAT | O_TRUNC));
}

// What a path that goes through one of the process's own entries in /proc leads to; empty for any other.
std::string ThroughProc(const Tracee& tracee, std::string_view path) {
  constexpr std::string_view kFolder = "/proc/self/cwd/", kDescriptor = "/proc/self/fd/";
  if (path.starts_with(kFolder)) return tracee.Folder().append(path.substr(kFolder.size() - 1));
  if (!path.starts_with(kDescriptor)) return "";
  int descriptor = -1;
  const char* rest = std::from_chars(path.begin() + kDescriptor.size(), path.end(), descriptor).ptr;
  const std::string target = tracee.Target(descriptor);
  return target.starts_with('/') && !target.ends_with(" (deleted)") ? target + std::string(rest, path.end()) : "";
}

// Puts `bytes` on the stack below `top`, which then points at them.
bool Push(const Tracee& tracee, uint64_t& top, std::string_view bytes) {
  top = (top - bytes.size()) & ~uint64_t{7};
  return tracee.Write(top, bytes);
}

// Pushes a copy of the argument list at `list`, with `words` in the place of its first entry.
bool PushArguments(const Tracee& tracee, uint64_t& top, const std::vector<std::string>& words, uint64_t list) {
  const std::string end(sizeof list, '\0');
  std::string table;
  for (const std::string& word : words) {
    if (!Push(tracee, top, word + '\0')) return false;
    table.append(reinterpret_cast<const char*>(&top), sizeof top);
  }
  for (uint64_t at = list;; at += sizeof list) {
    const std::string entry = tracee.Read(at, sizeof list);
    if (entry.empty() || entry == end) return Push(tracee, top, table + end);
    if (at != list) table += entry;
  }
}

void Refuse(const Tracee& tracee, user_regs_struct registers, int error) {
  registers.orig_rax = -1;
  registers.rax = -error;
  tracee.SetRegisters(registers);
}

}  // namespace

std::optional<PendingCall> Interpreter::Enter(ProcessId process, const Tracee& tracee) {
  user_regs_struct registers = tracee.Registers();
  if (registers.cs == 0) return {};  // It was killed meanwhile.
  if (registers.cs != kCodeSegment64) {
    observer_.Obscured(process, "is a 32-bit program");
    return {};
  }
  const Call* call = FindCall(static_cast<long>(registers.orig_rax));
  if (!call) return {};
  PendingCall pending{.call = call, .registers = registers, .flags = Flags(tracee, *call, registers)};
  if (call->effect == kGetFolder) return pending;
  if (call->effect == kConnect) Connect(process, tracee, registers);
  if (call->effect == kGetCores) placement_.Update(false);  // It gets the true answer.
  if (call->effect == kSetCores) placement_.Yield();
  if (call->file.path < 0) return {};

  const Resolved& file = pending.file = Resolve(tracee, registers, call->file, Follows(*call, pending.flags));
  if (call->second.path >= 0) pending.second = Resolve(tracee, registers, call->second, false);
  if (file.path.empty()) return {};
  const bool changes = Changes(pending);
  if (changes) {
    // A call that is bound to fail keeps its own error.
    const bool makes = call->effect == kMakeFolder || call->effect == kSymlink;
    const bool needs = call->effect == kRemove || call->effect == kAttributes || call->effect == kRename;
    const bool futile = (makes && file.type != 0) || (needs && file.type == 0);
    const auto allowed = [&](const Resolved& one) {
      return one.path.empty() || !one.reachable || observer_.MayChange(one.path, one.type != 0);
    };
    if (!futile && !((call->effect == kLink || allowed(file)) && allowed(pending.second))) {
      Refuse(tracee, registers, EROFS);
      return {};
    }
    for (Resolved* one : {&pending.file, &pending.second}) one->crosses |= paths_.InEntry(one->path);  // As of now.
    if (IsSystemPath(file.path) || IsSystemPath(pending.second.path)) system_files_.clear();
    if (call->effect == kMakeFolder && futile) observer_.Accessed(process, Access::kWantFolder, file.path);
  } else if (call->effect == kExecute || (call->effect == kOpen && !(pending.flags & O_PATH))) {
    TellRead(process, file);
    if (call->effect == kExecute) FollowScript(process, tracee, pending);
  }
  if (look_ups_ && !changes && file.type != 0) observer_.Accessed(process, Access::kLookUp, file.path);
  if (redirecting_ && !Redirect(tracee, pending)) {
    Refuse(tracee, registers, file.reachable && pending.second.reachable ? ENOMEM : ENOENT);
    return {};
  }
  if (pending.redirected || (changes && call->effect != kAttributes)) return pending;
  return {};
}

void Interpreter::Leave(ProcessId process, const Tracee& tracee, PendingCall pending) {
  user_regs_struct now = tracee.Registers();
  const bool succeeded = static_cast<long long>(now.rax) >= 0;
  if (pending.redirected) {  // Compiled code counts on the kernel to keep the argument registers.
    for (int index = 0; index < 6; ++index) Argument(now, index) = Argument(pending.registers, index);
    tracee.SetRegisters(now);
  }
  if (!succeeded) return;
  if (pending.call->effect == kGetFolder) {
    const std::string seen = paths_.Seen(tracee.ReadPath(Argument(now, 0)));
    const bool fits = seen.size() < Argument(now, 1) && tracee.Write(Argument(now, 0), {seen.c_str(), seen.size() + 1});
    now.rax = fits ? seen.size() + 1 : -ERANGE;
    return tracee.SetRegisters(now);
  }
  if (Changes(pending)) TellChange(process, tracee, pending);
}

Resolved Interpreter::Resolve(const Tracee& tracee, user_regs_struct& registers, PathArguments where, bool follow) {
  std::string path = tracee.ReadPath(Argument(registers, where.path));
  if (path.empty()) return {};  // The call works on a descriptor, and its opening was seen.
  const int folder = where.folder < 0 ? AT_FDCWD : static_cast<int>(Argument(registers, where.folder));
  if (const std::string real = ThroughProc(tracee, path); !real.empty()) path = real;
  if (!path.starts_with('/')) {
    const std::string base = folder == AT_FDCWD ? tracee.Folder() : tracee.Target(folder);
    return base.starts_with('/') ? paths_.Resolve(paths_.Seen(base), path, follow) : Resolved{};
  }
  if (!follow || !IsSystemPath(path)) return paths_.Resolve("/", path, follow);
  if (const auto known = system_files_.find(path); known != system_files_.end()) return known->second;
  Resolved file = paths_.Resolve("/", path, follow);
  if (!file.crosses && IsSystemPath(file.path)) system_files_.emplace(path, file);
  return file;
}

// The kernel would look for an interpreter in the real folder, so where that is mapped we start it in its stead.
void Interpreter::FollowScript(ProcessId process, const Tracee& tracee, PendingCall& pending) {
  Resolved file = pending.file;
  std::vector<std::string> words;
  for (int depth = 0; depth < kMostNestedScripts && file.type == S_IFREG && !IsSystemPath(file.path); ++depth) {
    const std::vector<std::string> command = ScriptCommand(paths_.Stored(file.path));
    if (command.empty()) return;
    if (words.empty()) {
      const PathArguments where = pending.call->file;
      words = {where.folder < 0 ? tracee.ReadPath(Argument(pending.registers, where.path)) : file.path};
    }
    words.insert(words.begin(), command.begin(), command.end());
    file = paths_.Resolve(command[0].starts_with('/') ? "/" : paths_.Seen(tracee.Folder()), command[0], true);
    TellRead(process, file);
    if (!redirecting_ || !file.crosses) continue;
    pending.file = file;
    pending.first_arguments = words;
  }
}

bool Interpreter::Redirect(const Tracee& tracee, PendingCall& pending) const {
  user_regs_struct registers = pending.registers;
  uint64_t top = registers.rsp - kRedZone;
  for (const auto& [file, where] :
       {std::pair(&pending.file, pending.call->file), std::pair(&pending.second, pending.call->second)}) {
    if (!file->crosses) continue;
    if (!file->reachable || !Push(tracee, top, paths_.Stored(file->path) + '\0')) return false;
    Argument(registers, where.path) = top;
    pending.redirected = true;
  }
  if (!pending.first_arguments.empty()) {
    auto& list = Argument(registers, pending.call->file.path + 1);
    if (!PushArguments(tracee, top, pending.first_arguments, list)) return false;
    list = top;
  }
  if (pending.redirected) tracee.SetRegisters(registers);
  return true;
}

void Interpreter::Connect(ProcessId process, const Tracee& tracee, user_regs_struct& registers) {
  sockaddr_storage address{};
  tracee.Read(Argument(registers, 1), std::min<size_t>(Argument(registers, 2), sizeof address - 1))
      .copy(reinterpret_cast<char*>(&address), sizeof address - 1);
  if (address.ss_family == AF_UNIX) {
    const char* name = reinterpret_cast<const sockaddr_un&>(address).sun_path;
    const std::string_view path = name + (name[0] == '\0');
    // The C library asks these about users and hosts, and writes its log there.
    for (const std::string_view service : {"/nscd/", "/systemd/", "/sss/", "/dev/log"}) {
      if (path.contains(service)) return;
    }
    observer_.Obscured(process, "called a server at " + std::string(path));
  } else if (address.ss_family == AF_INET || address.ss_family == AF_INET6) {
    const int port = ntohs(reinterpret_cast<const sockaddr_in&>(address).sin_port);
    if (port != 0 && port != 53) observer_.Obscured(process, "called a server on port " + std::to_string(port));
  }
}

void Interpreter::TellRead(ProcessId process, const Resolved& file) {
  if (file.type == 0) return;
  for (const std::string& link : file.links) observer_.Accessed(process, Access::kFollow, link);
  if (file.type == S_IFREG || file.type == S_IFIFO) observer_.Accessed(process, Access::kRead, file.path);
}

void Interpreter::TellChange(ProcessId process, const Tracee& tracee, PendingCall& pending) {
  const std::string& path = pending.file.path;
  switch (pending.call->effect) {
    case kOpen: {
      const bool keeps = pending.file.type != 0 && !(pending.flags & O_TRUNC);
      if (keeps && (pending.flags & O_ACCMODE) != O_WRONLY) TellRead(process, pending.file);
      if (keeps && (pending.flags & O_ACCMODE) == O_RDONLY) return;
      return observer_.Accessed(process, pending.flags & O_APPEND ? Access::kAppend : Access::kWrite, path);
    }
    case kWrite:
      return observer_.Accessed(process, Access::kWrite, path);
    case kMakeFolder:
      return observer_.Accessed(process, Access::kMakeFolder, path);
    case kRemove:
      return observer_.Accessed(process, Access::kRemove, path);
    case kRename:
      return observer_.Renamed(process, path, pending.second.path);
    case kLink:
      return observer_.Linked(process, path, pending.second.path);
    case kSymlink: {
      const std::string target = tracee.ReadPath(Argument(pending.registers, 0));
      return observer_.Linked(process, paths_.Resolve(path.substr(0, path.rfind('/')), target, false).path, path);
    }
    default:
      return;
  }
}

}  // namespace harnessgen::ptrace
