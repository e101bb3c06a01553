// Compiles with the user's own compiler to an ordinary object file that also carries its assembly, in a section
// that linkers drop. The object is the untouched code; the assembly is what probes are added to.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harnessgen/toolchain/process.h"

namespace harnessgen::ct {

inline constexpr std::string_view kAssemblySection = ".harnessgen.assembly";

// It is set for the compiler. If that is `harnessgen cc` again, it has only to pass the call on.
inline constexpr char kCarryingVariable[] = "HARNESSGEN_CARRIES_ASSEMBLY";

// A file that is removed with this object. A compiler names its side files (.gcno, .su, .dwo) after its output, so one
// that stands in for `product` has the same folder and stem.
class StandIn {
 public:
  StandIn(const fs::path& product, std::string_view kind);
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn();

  const fs::path& path() const { return path_; }

 private:
  std::optional<ScratchFolder> elsewhere_;  // For a product such as /dev/null.
  fs::path path_;
};

// `command` is the compiler and its flags. `language` is as for -x, or empty to go by the file's name.
// Returns how the compiler ended, with its diagnostics.
Exit CompileWithAssembly(const std::vector<std::string>& command, const fs::path& source, const fs::path& object,
                         const std::string& language = "");

// The assembly in such a section. Throws if a later release wrote it.
std::string ReadAssemblySection(std::string_view section);

// Whether the compiler would turn a file of this name into an object.
bool IsSource(const fs::path& file);

// Whether the option's value is the next word.
bool TakesValue(std::string_view option);

std::string WithoutDebugInformation(std::string_view assembly);

}  // namespace harnessgen::ct
