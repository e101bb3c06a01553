#include "harnessgen/toolchain/git.h"

#include <re2/re2.h>

#include <sstream>

#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/process.h"
#include "harnessgen/toolchain/sources.h"

namespace harnessgen {
namespace {

using Words = std::vector<std::string>;

Exit Git(const Words& words, const fs::path& folder = {}) {
  // Left alone, `git diff` would refresh the index.
  return Run({Words{"git", "--no-optional-locks", "-c", "diff.autoRefreshIndex=false"} + words, folder});
}

std::string FirstLine(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace

std::string Revision() {
  const Exit head = FindProgram("git") ? Git({"rev-parse", "HEAD"}) : Exit{.status = 1};
  if (!head.ok()) return "";
  const std::string edits = Git({"diff", "--no-ext-diff", "--no-color", "--full-index", "HEAD", "--"}).out;
  return FirstLine(head.out) + (edits.empty() ? "" : '+' + Fingerprint(edits));
}

Changes::Changes(const std::string& revision) {
  const auto ask = [&](const Words& words, std::string_view hint = "") {
    const Exit exit = Git(words, root_);
    if (!exit.ok())
      throw Error("--changed {}: {}{}", revision,
                  exit.err.empty() ? "it shares no commit with HEAD" : FirstLine(exit.err), hint);
    return exit.out;
  };
  root_ = fs::canonical(FirstLine(ask({"rev-parse", "--show-toplevel"})));
  base_ = FirstLine(ask({"merge-base", "--end-of-options", revision, "HEAD"},
                        " (a shallow clone has to fetch it, and the history between)"));
  // --numstat compares contents, where --name-only would also list a file whose time alone has changed.
  std::istringstream edited(ask({"diff", "--numstat", "--no-renames", "-z", base_, "--"}));
  std::istringstream untracked(ask({"ls-files", "--others", "--exclude-standard", "-z"}));
  for (std::string row; std::getline(edited, row, '\0');) {
    files_.insert(fs::weakly_canonical(root_ / row.substr(row.find('\t', row.find('\t') + 1) + 1)));
  }
  for (std::string name; std::getline(untracked, name, '\0');) untracked_.insert(fs::weakly_canonical(root_ / name));
}

bool Changes::Has(const fs::path& file) const {
  const auto holds = [&](const fs::path& changed) { return std::ranges::mismatch(changed, file).in1 == changed.end(); };
  // A submodule is listed as its folder.
  return untracked_.contains(file) || std::ranges::any_of(files_, holds);
}

std::string Changes::Before(const fs::path& file) const {
  return Git({"cat-file", "blob", base_ + ':' + file.lexically_relative(root_).string()}, root_).out;
}

bool Changes::alter_the_build() const {
  static const RE2 kDescription(
      R"((GNUm|M|m)akefile.*|CMakeLists\.txt|CMakePresets\.json|meson[._].*|configure(\.ac)?|S[Cc]on(struct|script).*|)"
      R"(compile_commands\.json|harnessgen.*\.ya?ml|.*\.(mk|mak|cmake|cmakein|ninja|in|m4|y|l))",
      RE2::Latin1);
  return std::ranges::any_of(
      files_, [](const fs::path& file) { return RE2::FullMatch(file.filename().string(), kDescription); });
}

std::vector<Hunk> Hunks(std::string_view before, std::string_view after) {
  const ScratchFolder scratch;
  WriteFile(scratch.path() / "before", before);
  WriteFile(scratch.path() / "after", after);
  const Exit diff = Git({"diff", "--no-index", "--no-ext-diff", "--no-color", "--text", "-U0", "--inter-hunk-context=0",
                         "--ignore-space-at-eol", "before", "after"},
                        scratch.path());
  if (diff.status > 1) throw Error("git diff fails: {}", diff.err);
  static const RE2 kHeading(R"(^@@ -\S+ \+(\d+)(,0 )?)", RE2::Latin1), kText(R"(^[-+]\s*\S)", RE2::Latin1);
  static const RE2 kDirective(R"(^.\s*#\s*(define|undef|include|pragma))", RE2::Latin1);
  std::vector<Hunk> hunks;
  std::istringstream rows(diff.out);
  unsigned next = 0;  // The number of the next line of `after`; 0 until the first heading.
  bool begun = false;
  for (std::string row, nothing_added; std::getline(rows, row); next += next > 0 && row.starts_with('+')) {
    if (RE2::PartialMatch(row, kHeading, &next, &nothing_added)) {
      next += !nothing_added.empty();
      begun = false;
    } else if (next > 0 && RE2::PartialMatch(row, kText)) {
      Hunk& hunk = std::exchange(begun, true) ? hunks.back() : hunks.emplace_back(Hunk{next, next - 1});
      hunk.defines |= RE2::PartialMatch(row, kDirective);
      if (row.starts_with('-')) continue;
      if (hunk.last < hunk.first) hunk.first = next;
      hunk.last = next;
    }
  }
  return hunks;
}

}  // namespace harnessgen
