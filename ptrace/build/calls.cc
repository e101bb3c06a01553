#include "ptrace/build/calls.h"

#include <seccomp.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <vector>

namespace harnessgen::ptrace {
namespace {

using enum Effect;

constexpr long kFchmodat2 = 452;  // Newer than Debian 12's headers.
constexpr PathArguments kFirst{-1, 0}, kSecond{-1, 1}, kAt{0, 1}, kNone{};

constexpr Call kCalls[] = {
    {SYS_openat, kOpen, kAt, kNone, 2},
    {SYS_open, kOpen, kFirst, kNone, 1},
    {SYS_openat2, kOpen, kAt, kNone, 2},
    {SYS_creat, kWrite, kFirst},
    {SYS_execve, kExecute, kFirst},
    {SYS_execveat, kExecute, kAt, kNone, 4},
    {SYS_truncate, kWrite, kFirst},
    {SYS_mknod, kWrite, kFirst, kNone, -1, false},
    {SYS_mknodat, kWrite, kAt, kNone, -1, false},
    {SYS_mkdir, kMakeFolder, kFirst, kNone, -1, false},
    {SYS_mkdirat, kMakeFolder, kAt, kNone, -1, false},
    {SYS_unlink, kRemove, kFirst, kNone, -1, false},
    {SYS_unlinkat, kRemove, kAt, kNone, -1, false},
    {SYS_rmdir, kRemove, kFirst, kNone, -1, false},
    {SYS_rename, kRename, kFirst, kSecond, -1, false},
    {SYS_renameat, kRename, kAt, {2, 3}, -1, false},
    {SYS_renameat2, kRename, kAt, {2, 3}, -1, false},
    {SYS_link, kLink, kFirst, kSecond, -1, false},
    {SYS_linkat, kLink, kAt, {2, 3}, 4, false},
    {SYS_symlink, kSymlink, kSecond, kNone, -1, false},
    {SYS_symlinkat, kSymlink, {1, 2}, kNone, -1, false},
    {SYS_chmod, kAttributes, kFirst},
    {SYS_fchmodat, kAttributes, kAt},
    {kFchmodat2, kAttributes, kAt, kNone, 3},
    {SYS_chown, kAttributes, kFirst},
    {SYS_lchown, kAttributes, kFirst, kNone, -1, false},
    {SYS_fchownat, kAttributes, kAt, kNone, 4},
    {SYS_utime, kAttributes, kFirst},
    {SYS_utimes, kAttributes, kFirst},
    {SYS_futimesat, kAttributes, kAt},
    {SYS_utimensat, kAttributes, kAt, kNone, 3},
    {SYS_setxattr, kAttributes, kFirst},
    {SYS_lsetxattr, kAttributes, kFirst, kNone, -1, false},
    {SYS_removexattr, kAttributes, kFirst},
    {SYS_lremovexattr, kAttributes, kFirst, kNone, -1, false},
    {SYS_connect, kConnect},
    {SYS_sched_getaffinity, kGetCores},
    {SYS_sched_setaffinity, kSetCores},
    {SYS_newfstatat, kLookUp, kAt, kNone, 3},
    {SYS_stat, kLookUp, kFirst},
    {SYS_lstat, kLookUp, kFirst, kNone, -1, false},
    {SYS_statx, kLookUp, kAt, kNone, 2},
    {SYS_statfs, kLookUp, kFirst},
    {SYS_access, kLookUp, kFirst},
    {SYS_faccessat, kLookUp, kAt},
    {SYS_faccessat2, kLookUp, kAt, kNone, 3},
    {SYS_readlink, kLookUp, kFirst, kNone, -1, false},
    {SYS_readlinkat, kLookUp, kAt, kNone, -1, false},
    {SYS_chdir, kLookUp, kFirst},
    {SYS_getxattr, kLookUp, kFirst},
    {SYS_lgetxattr, kLookUp, kFirst, kNone, -1, false},
    {SYS_listxattr, kLookUp, kFirst},
    {SYS_llistxattr, kLookUp, kFirst, kNone, -1, false},
    {SYS_inotify_add_watch, kLookUp, kSecond},
    {SYS_getcwd, kGetFolder},
};

std::vector<sock_filter> Compile(bool redirecting) {
  const std::unique_ptr<void, decltype(&seccomp_release)> filter(seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
  // A 32-bit program stops at every call, so that the tracer learns of it.
  seccomp_attr_set(filter.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_TRACE(0));
  // A ring could use files unseen. Many kernels and containers have none, so programs such as CMake do without.
  seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(ENOSYS), SYS_io_uring_setup, 0);
  for (const Call& call : kCalls) {
    if (!redirecting && (call.effect == kLookUp || call.effect == kGetFolder)) continue;
    seccomp_rule_add(filter.get(), SCMP_ACT_TRACE(0), static_cast<int>(call.number), 0);
  }
  const int file = memfd_create("filter", MFD_CLOEXEC);
  std::vector<sock_filter> code(BPF_MAXINSNS);
  const ssize_t size =
      seccomp_export_bpf(filter.get(), file) == 0 ? pread(file, code.data(), code.size() * sizeof code[0], 0) : 0;
  close(file);
  if (size <= 0) throw std::runtime_error("libseccomp could not compile the system call filter");
  code.resize(size / sizeof code[0]);
  return code;
}

template <bool kRedirecting>
const sock_fprog& Compiled() {
  static std::vector<sock_filter> code = Compile(kRedirecting);
  static const sock_fprog program{static_cast<unsigned short>(code.size()), code.data()};
  return program;
}

}  // namespace

const Call* FindCall(long number) {
  const Call* call = std::ranges::find(kCalls, number, &Call::number);
  return call == std::end(kCalls) ? nullptr : call;
}

const sock_fprog& Filter(bool redirecting) { return redirecting ? Compiled<true>() : Compiled<false>(); }

}  // namespace harnessgen::ptrace
