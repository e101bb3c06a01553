#include "ptrace/build/script.h"

#include <re2/re2.h>
#include <unistd.h>

#include <fstream>

namespace harnessgen::ptrace {

std::vector<std::string> ScriptCommand(const std::string& file) {
  constexpr size_t kLongestLine = 255;  // The kernel's own limit.
  static const RE2 kLine(R"(^#![ \t]*([^ \t\n\x00]+)[ \t]*([^\n\x00]*?)[ \t]*[\n\x00])", RE2::Latin1);
  std::string start(kLongestLine + 1, '\0'), program, argument;
  std::ifstream(file, std::ios::binary).read(start.data(), kLongestLine);
  if (!RE2::PartialMatch(start, kLine, &program, &argument) || access(file.c_str(), X_OK) != 0) return {};
  return argument.empty() ? std::vector{program} : std::vector{program, argument};
}

}  // namespace harnessgen::ptrace
