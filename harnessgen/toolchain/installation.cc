#include "harnessgen/toolchain/installation.h"

#include "harnessgen/toolchain/process.h"

namespace harnessgen {
namespace {

const fs::path& Prefix() {
  static const fs::path prefix = fs::canonical("/proc/self/exe").parent_path().parent_path();
  return prefix;
}

}  // namespace

std::string Version() { return HARNESSGEN_VERSION; }

fs::path Resource(const fs::path& name) { return Prefix() / "lib/harnessgen" / name; }

fs::path LlvmProgram(const std::string& name) { return fs::path(HARNESSGEN_LLVM_ROOT) / "bin" / name; }

fs::path ClangResourceFolder() { return fs::path(HARNESSGEN_LLVM_ROOT) / "lib/clang" / std::to_string(LlvmVersion()); }

int LlvmVersion() { return HARNESSGEN_LLVM_MAJOR; }

std::string OwnCommand() {
  const fs::path own = Prefix() / "bin/harnessgen";
  const std::optional<fs::path> found = FindProgram("harnessgen");
  std::error_code ignored;
  return found && fs::equivalent(*found, own, ignored) ? "harnessgen" : own.string();
}

std::string FillTemplate(const std::string& name, const std::map<std::string, std::string>& values) {
  const std::string text = ReadFile(Resource("templates") / name);
  std::string filled;
  for (size_t at = 0; at < text.size();) {
    const size_t end = text[at] == '@' ? text.find('@', at + 1) : std::string::npos;
    const auto value = end == std::string::npos ? values.end() : values.find(text.substr(at + 1, end - at - 1));
    if (value == values.end()) {
      filled += text[at++];
    } else {
      filled += value->second;
      at = end + 1;
    }
  }
  return filled;
}

}  // namespace harnessgen
