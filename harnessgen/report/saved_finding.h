// A finding on disk: a folder with finding.json, and whatever else its check needs to replay it.
#pragma once

#include <string_view>

#include "harnessgen/report/report.h"

namespace harnessgen {

struct SavedFinding {
  Finding finding;
  Json recipe;  // How to replay it, in its check's own terms.
  fs::path folder;
  std::vector<std::pair<std::string, std::string>> moves;  // Folders as they were when it was saved, and as they are.

  // The text with its paths moved into this checkout and this installation, as those of `recipe` have been.
  std::string Relocated(std::string_view text) const;
};

// Stores a finding under OUTPUT/findings, sets its `replay`, and returns its folder. The same rule, target and
// `cause` give the same folder in every run.
fs::path SaveFinding(Finding& finding, std::string_view cause, const Json& recipe, const fs::path& output);

std::string ReplayCommand(const fs::path& folder);

SavedFinding LoadFinding(const fs::path& folder);

// Whether the path is the FOLDER.json that lies beside a folder of inputs, as `findings/*` also names.
bool DescribesFolder(const fs::path& path);

// All that earlier runs saved in an output folder.
std::vector<SavedFinding> LoadFindings(const fs::path& output);

}  // namespace harnessgen
