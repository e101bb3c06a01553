#include "harnessgen/runtime/confine.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>

namespace harnessgen::runtime {
namespace {

// Newer than Debian 12's headers.
constexpr uint64_t kLandlockTruncate = 1 << 14;
constexpr int kFchmodat2 = 452, kSetxattrat = 463, kRemovexattrat = 466;

bool RestrictWrites(std::span<const std::string> folders) {
  const long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 1) return false;
  const uint64_t to_files = LANDLOCK_ACCESS_FS_WRITE_FILE | (version >= 3 ? kLandlockTruncate : 0);
  const uint64_t devices = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;
  const uint64_t to_folders = to_files | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                              LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |
                              LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_SYM |
                              (version >= 2 ? LANDLOCK_ACCESS_FS_REFER : 0);
  const landlock_ruleset_attr handled{.handled_access_fs = to_folders | devices};
  const int rules = static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0));
  const auto allow = [&](const char* path, uint64_t access) {
    const landlock_path_beneath_attr rule{.allowed_access = access, .parent_fd = open(path, O_PATH | O_CLOEXEC)};
    syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
  };
  allow("/dev/null", to_files);
  for (const std::string& folder : folders) allow(folder.c_str(), to_folders);
  const bool restricted = syscall(SYS_landlock_restrict_self, rules, 0) == 0;
  close(rules);
  return restricted;
}

// A harness may link nothing but the C and C++ libraries, so its filter is assembled here and not by libseccomp.
class Filter {
 public:
  Filter() {
    Load(offsetof(seccomp_data, arch));
    Add(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0));
    Return(kRefuse);
    Load(offsetof(seccomp_data, nr));
    Add(BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, __X32_SYSCALL_BIT, 0, 1));
    Return(kRefuse);
  }

  void Refuse(std::initializer_list<uint32_t> calls) {
    for (const uint32_t call : calls) {
      Add(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
      Return(kRefuse);
    }
  }

  // Refuses a call by one argument: if `test` (BPF_JEQ or BPF_JSET) against `value` comes out as `refused`.
  void RefuseBy(uint32_t call, int argument, uint16_t test, uint32_t value, bool refused) {
    Add(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 4));
    Load(offsetof(seccomp_data, args) + sizeof(uint64_t) * argument);
    Add({static_cast<uint16_t>(BPF_JMP | test | BPF_K), !refused, refused, value});
    Return(kRefuse);
    Return(SECCOMP_RET_ALLOW);
  }

  bool Install() {
    Return(SECCOMP_RET_ALLOW);
    const sock_fprog program{.len = size_, .filter = code_.data()};
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) == 0;
  }

 private:
  static constexpr uint32_t kRefuse = SECCOMP_RET_ERRNO | EPERM;

  void Add(sock_filter instruction) { code_.at(size_++) = instruction; }
  void Load(uint32_t offset) { Add(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)); }
  void Return(uint32_t action) { Add(BPF_STMT(BPF_RET | BPF_K, action)); }

  std::array<sock_filter, 256> code_{};
  uint16_t size_ = 0;
};

}  // namespace

bool Confine(std::span<const std::string> folders) {
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  Filter filter;
  filter.Refuse({SYS_socket, SYS_io_uring_setup, SYS_ptrace, SYS_process_vm_writev, SYS_tkill, SYS_pidfd_send_signal});
  for (const uint32_t call : {SYS_kill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo}) {
    filter.RefuseBy(call, 0, BPF_JEQ, getpid(), false);
  }
  filter.RefuseBy(SYS_ioctl, 1, BPF_JEQ, TIOCSTI, true);
  // Landlock does not cover a file's mode, owner, times or attributes, nor what root can do to the machine.
  filter.Refuse({SYS_chmod,        SYS_fchmod,     SYS_fchmodat,  kFchmodat2,  SYS_chown,       SYS_fchown,
                 SYS_lchown,       SYS_fchownat,   SYS_utime,     SYS_utimes,  SYS_futimesat,   SYS_utimensat,
                 SYS_setxattr,     SYS_lsetxattr,  SYS_fsetxattr, kSetxattrat, SYS_removexattr, SYS_lremovexattr,
                 SYS_fremovexattr, kRemovexattrat, SYS_truncate});
  filter.Refuse({SYS_mount, SYS_umount2, SYS_reboot, SYS_kexec_load, SYS_swapon, SYS_swapoff, SYS_sethostname,
                 SYS_setdomainname, SYS_settimeofday, SYS_clock_settime, SYS_adjtimex, SYS_clock_adjtime,
                 SYS_init_module, SYS_finit_module, SYS_delete_module, SYS_setpriority, SYS_setsid, SYS_setpgid});
  if (!RestrictWrites(folders) && (folders.empty() || (folders.size() == 1 && folders[0] == "."))) {
    constexpr uint32_t kChanges = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;
    filter.RefuseBy(SYS_open, 1, BPF_JSET, kChanges, true);
    filter.RefuseBy(SYS_openat, 2, BPF_JSET, kChanges, true);
    filter.Refuse({SYS_openat2, SYS_creat, SYS_unlink, SYS_unlinkat, SYS_rmdir, SYS_rename, SYS_renameat, SYS_renameat2,
                   SYS_mkdir, SYS_mkdirat, SYS_link, SYS_linkat, SYS_symlink, SYS_symlinkat, SYS_mknod, SYS_mknodat});
  }
  return filter.Install();
}

}  // namespace harnessgen::runtime
