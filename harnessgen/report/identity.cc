#include "harnessgen/report/identity.h"

#include <re2/re2.h>

#include <fstream>

namespace harnessgen {
namespace {

std::string Squeezed(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isspace(c); });
  return text;
}

}  // namespace

fs::path ProjectRoot() {
  for (fs::path folder = fs::current_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (std::error_code ignored; fs::exists(folder / ".git", ignored)) return folder;
  }
  return fs::current_path();
}

fs::path ProjectPath(const fs::path& file) {
  const fs::path whole = fs::weakly_canonical(fs::absolute(file)), inside = whole.lexically_relative(ProjectRoot());
  return *inside.begin() == ".." ? whole : inside;
}

std::string Anchor(const std::string& file, unsigned line, unsigned column) {
  // As in `diff -p`, a function is taken to begin at an unindented line.
  static const RE2 kHeading(R"(^(?:[A-Za-z_][^(]*?)??([\w:~]+)\s*\()", RE2::Latin1);
  std::ifstream in(file);
  std::string text, function;
  std::map<std::string, unsigned> repeats;  // Of each line, since the function began.
  unsigned number = 0;
  for (; number < line && std::getline(in, text); ++number) {
    if (number == 0 && text.starts_with("\xef\xbb\xbf")) text.replace(0, 3, "");
    if (std::string name; RE2::PartialMatch(text, kHeading, &name) && name != function) {
      function = name;
      repeats.clear();
    }
    ++repeats[Squeezed(text)];
  }
  const std::string name = file.empty() ? "" : ProjectPath(file).string();
  if (number < line) return fmt::format("{}:{}:{}", name, line, column);
  const size_t offset = column == 0 ? 0 : Squeezed(text.substr(0, column - 1)).size();
  return fmt::format("{}\n{}\n{}\n{} {}", name, function, Squeezed(text), repeats[Squeezed(text)], offset);
}

void Identify(Finding& finding, std::string_view identity) {
  finding.fingerprint = Fingerprint(fmt::format("{}\n{}", finding.rule, identity));
}

}  // namespace harnessgen
