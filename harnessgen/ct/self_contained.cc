#include "harnessgen/ct/self_contained.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <sstream>

#include "harnessgen/toolchain/files.h"

namespace harnessgen::ct {
namespace {

using CommandLine = std::vector<std::string>;

// The values of an option, which may be given to the compiler or passed through it. `joined` has its value attached.
CommandLine ValuesOf(const CommandLine& command, std::string_view separate, std::string_view joined) {
  CommandLine words, values;
  for (const std::string& word : command) {
    std::istringstream passed(word.starts_with("-Wa,") ? word.substr(4) : "");
    for (std::string part; std::getline(passed, part, ',');) words.push_back(part);
    if (!word.starts_with("-Wa,") && word != "-Xassembler") words.push_back(word);
  }
  for (size_t at = 0; at < words.size(); ++at) {
    if (words[at] == separate && at + 1 < words.size()) {
      values.push_back(words[++at]);
    } else if (words[at].starts_with(joined)) {
      values.push_back(words[at].substr(joined.size()));
    }
  }
  return values;
}

// `open` has the files that are being read, so that one which includes itself behind a guard comes to an end.
std::string Expand(const std::string& text, const CommandLine& folders, const std::vector<fs::path>& open) {
  if (!text.contains(".inc")) return text;
  static const RE2 kDirective(R"re(((?:[^#"]*[\s;:])?)\.(include|incbin)\s+"([^"]*)"(.*))re");
  std::string expanded;
  std::istringstream lines(text);
  for (std::string line, before, directive, name, after; std::getline(lines, line); expanded += line + '\n') {
    if (!RE2::FullMatch(line, kDirective, &before, &directive, &name, &after)) continue;
    const auto folder = std::ranges::find_if(
        folders, [&](const std::string& one) { return fs::is_regular_file(fs::path(one) / name); });
    if (folder == folders.end()) continue;
    const fs::path file = fs::canonical(fs::path(*folder) / name);
    if (directive == "incbin") {
      line = fmt::format("{}.incbin {:?}{}", before, file.string(), after);
    } else if (!std::ranges::contains(open, file)) {
      std::vector<fs::path> deeper = open;
      deeper.push_back(file);
      line = fmt::format("{}\n{}\n{}", before, Expand(ReadFile(file), folders, deeper), after);
    }
  }
  return expanded;
}

}  // namespace

std::string SelfContained(const std::string& assembly, const CommandLine& command) {
  std::string text;
  for (const char* dashes : {"-", "--"}) {
    for (const std::string& definition :
         ValuesOf(command, fmt::format("{}defsym", dashes), fmt::format("{}defsym=", dashes))) {
      text += definition + '\n';
    }
  }
  CommandLine folders = ValuesOf(command, "-I", "-I");
  folders.insert(folders.begin(), ".");
  return text + Expand(assembly, folders, {});
}

}  // namespace harnessgen::ct
