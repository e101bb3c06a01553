// What makes a finding the same one in another commit, checkout or shard.
#pragma once

#include "harnessgen/report/report.h"

namespace harnessgen {

// The top of the Git work tree that holds the current folder, or else the current folder.
fs::path ProjectRoot();

// A file's name relative to ProjectRoot(), or its absolute name if it is outside.
fs::path ProjectPath(const fs::path& file);

// A place, told by its file, its function and the text of its line. It survives edits elsewhere in the file, a change
// of indentation or line ends, and a move of the checkout. A `column` of 0 stands for the whole line.
std::string Anchor(const std::string& file, unsigned line, unsigned column);

// Sets the finding's fingerprint from its rule and from what tells it apart among that rule's findings.
void Identify(Finding& finding, std::string_view identity);

}  // namespace harnessgen
