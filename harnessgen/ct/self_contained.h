// Assembly that is carried in an object is read again later and elsewhere, without the assembler's options.
#pragma once

#include <string>
#include <vector>

namespace harnessgen::ct {

// The text with the files that it includes, and with the symbols that `command`, the compiler's, defines for it.
std::string SelfContained(const std::string& assembly, const std::vector<std::string>& command);

}  // namespace harnessgen::ct
