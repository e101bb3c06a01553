// Keeps code that is handed generated paths and commands from harming the machine. It cannot be undone.
#pragma once

#include <span>
#include <string>

namespace harnessgen::runtime {

// From here on this process and its children write only in `folders`, open no socket and signal no other process.
// Where the kernel has no Landlock, a process with no folders, or only ".", can change no file at all, and any other
// is left free to. Returns false if the kernel has no seccomp either. Allocates nothing, so it may follow a fork.
bool Confine(std::span<const std::string> folders);

}  // namespace harnessgen::runtime
