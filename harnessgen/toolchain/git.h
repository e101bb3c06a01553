// What Git says of the work tree that holds the current folder. Nothing is written to the repository.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "harnessgen/toolchain/files.h"

namespace harnessgen {

// Stands for the commit and for the edits to its files. Empty outside a repository.
std::string Revision();

// How the work tree differs from the commit at which it left `revision`, as a pull request shows it.
class Changes {
 public:
  explicit Changes(const std::string& revision);

  // The tracked ones that were edited, added or removed. All names here are canonical.
  const std::set<fs::path>& files() const { return files_; }
  // Whether a file is one of those, in a submodule that is, or new and not yet tracked.
  bool Has(const fs::path& file) const;
  // What it held; nothing if it is new.
  std::string Before(const fs::path& file) const;
  // Whether a makefile or the like is among them, so that any file may now be built differently.
  bool alter_the_build() const;

 private:
  fs::path root_;
  std::string base_;
  std::set<fs::path> files_, untracked_;
};

// Lines that were added or edited, from 1. Where lines were only removed, `last` is the line before the gap and
// `first` the one after it.
struct Hunk {
  unsigned first = 0, last = 0;
  bool defines = false;  // A line of it, old or new, sets a macro or includes a file.
};

// Blank lines and line ends make no difference.
std::vector<Hunk> Hunks(std::string_view before, std::string_view after);

}  // namespace harnessgen
