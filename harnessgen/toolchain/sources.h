// The user's files and flags, sorted into what is compiled and what is only linked.
#pragma once

#include <string>
#include <vector>

#include "harnessgen/toolchain/files.h"

namespace harnessgen {

struct Source {
  fs::path file;                   // As the user named it.
  std::vector<std::string> flags;  // For compiling. Paths in them hold from the current folder.
  bool is_cxx = false;
  // One that only a compilation database lists is left out if it does not compile, or is a program.
  enum class Need : uint8_t { kNamed, kListed, kForLinking } need = Need::kNamed;
};

struct Inputs {
  std::vector<Source> sources;      // C and C++.
  std::vector<Source> assembly;     // .s and .S
  std::vector<fs::path> binaries;   // Objects and archives.
  std::vector<std::string> linker;  // Flags and shared libraries.

  bool has_cxx() const;
};

// `database` is a folder with compile_commands.json, or empty. It gives each file its own flags, ahead of `flags`;
// with no `files`, it gives the files too.
Inputs SortInputs(const std::vector<std::string>& files, const std::vector<std::string>& flags,
                  const fs::path& database = {});

// The flags with which any compiler sees harnessgen's annotations.
std::vector<std::string> AnnotationFlags();

// Less -include and -imacros, for a text that has what those bring in already.
std::vector<std::string> WithoutForcedIncludes(const std::vector<std::string>& flags);

// Appends one list of words to another.
inline std::vector<std::string> operator+(std::vector<std::string> first, const std::vector<std::string>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace harnessgen
