// The system calls that the tracer stops at, and the seccomp filter that lets all others run at full speed.
#pragma once

#include <linux/filter.h>

namespace harnessgen::ptrace {

enum class Effect {
  kOpen,
  kExecute,
  kWrite,
  kMakeFolder,
  kRemove,
  kRename,
  kLink,
  kSymlink,
  kAttributes,  // Changes a mode, an owner or a time, but no content.
  kConnect,
  kGetCores,
  kSetCores,
  kLookUp,     // Only matters when paths are redirected, or look-ups are told.
  kGetFolder,  // Likewise.
};

// Which arguments name a file. Without a folder, the path starts from the working folder.
struct PathArguments {
  int folder = -1, path = -1;
};

struct Call {
  long number;
  Effect effect;
  PathArguments file, second;
  int flags = -1;       // The argument with O_* or AT_* flags.
  bool follows = true;  // A symbolic link in the last part, unless the flags say otherwise.
};

// Null for a call that is not in the table.
const Call* FindCall(long number);

const sock_fprog& Filter(bool redirecting);

}  // namespace harnessgen::ptrace
