// Where harnessgen's own files are, and the LLVM that it was built on.
#pragma once

#include <map>
#include <string>

#include "harnessgen/toolchain/files.h"

namespace harnessgen {

std::string Version();

// A runtime library, header or template under lib/harnessgen.
fs::path Resource(const fs::path& name);

// One of LLVM's programs, such as "clang" or "ld.lld".
fs::path LlvmProgram(const std::string& name);
fs::path ClangResourceFolder();
int LlvmVersion();

// How a shell reaches this harnessgen: by name if it is the one on PATH, else by its path.
std::string OwnCommand();

// The resource templates/NAME with each @key@ replaced. The values are not searched again.
std::string FillTemplate(const std::string& name, const std::map<std::string, std::string>& values);

}  // namespace harnessgen
