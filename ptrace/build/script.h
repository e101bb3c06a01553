// The `#!` line of a script. The kernel opens the program that it names without any system call to show for it.
#pragma once

#include <string>
#include <vector>

namespace harnessgen::ptrace {

// The program and, if there is one, its argument. Empty if `file` is no script that may be run.
std::vector<std::string> ScriptCommand(const std::string& file);

}  // namespace harnessgen::ptrace
