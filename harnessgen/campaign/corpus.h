// A target's stored inputs: OUTPUT/corpus/ID/ENCODING/, one file for each, and ENCODING.json, which says what they
// mean. When a target's inputs change shape, the old folder stays as it is and a new one is begun.
#pragma once

#include "harnessgen/report/report.h"
#include "harnessgen/spec/spec.h"

namespace harnessgen::campaign {

class Corpus {
 public:
  Corpus(const fs::path& output, const Spec& spec);

  // Those of findings come first.
  std::vector<Bytes> Load() const;
  void Add(ByteView input) const;
  void AddFinding(ByteView input) const;
  // Adds these, and notes that they and the findings are all that `harnessgen merge` has to keep.
  void MarkMinimal(const std::vector<Bytes>& inputs) const;
  const fs::path& folder() const { return folder_; }
  // Whether this is a new folder beside one for an earlier shape.
  bool supersedes() const { return supersedes_; }

 private:
  fs::path folder_;
  bool supersedes_ = false;
};

// Stores what the inputs in `folder` mean, as FOLDER.json, so that `harnessgen show` can print them.
void DescribeFolder(const fs::path& folder, const Spec& spec);

// Stores a finding's input in its folder, and in the corpus, where the next run tries it before any other.
void SaveInput(ByteView input, const Spec& spec, const fs::path& finding, const fs::path& output);

// An input file of a corpus, a finding or an emitted harness, as named values.
std::string ShowFile(const fs::path& file);

inline std::string_view AsText(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

}  // namespace harnessgen::campaign
