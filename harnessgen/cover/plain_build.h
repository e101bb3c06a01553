// Builds and runs programs that include a target's source as the user wrote it, with no probes.
#pragma once

#include <mutex>

#include "harnessgen/cover/subject.h"

namespace harnessgen::cover {

class PlainBuild {
 public:
  // Tests are built with the system's compiler, and findings with Clang's sanitizers.
  enum class Use : uint8_t { kTests, kFindings };

  PlainBuild(const Subject& subject, Use use, fs::path folder);

  // Builds `file`, which begins with the spec's prologue, into `binary`. The other sources are compiled only once.
  Exit Link(const Spec& spec, const fs::path& file, const fs::path& binary);
  // The same as commands that need nothing from this run. Each object that they make goes into the folder @.
  std::vector<std::vector<std::string>> Recipe(const Spec& spec, const fs::path& file) const;
  // What a user would type to build it into a.out, with GoogleTest if there is a `gtest_file`.
  std::string CommandLine(const Spec& spec, const fs::path& file, const fs::path& gtest_file) const;

  const fs::path& folder() const { return folder_; }
  // Whether some source needs harnessgen's headers beside the tests.
  bool annotated() const { return annotated_; }

 private:
  std::vector<std::string> Compiler(const Source& source, bool cxx) const;
  std::vector<std::string> CompileOther(size_t index, const fs::path& folder) const;
  std::vector<std::string> LinkCommand(const Spec& spec, const fs::path& file, const fs::path& folder,
                                       const fs::path& binary) const;
  // The sources that the prologue does not include, as indices into the units and then the assembly.
  std::vector<size_t> Others(const Spec& spec) const;
  const Source& SourceAt(size_t index) const;

  const Subject& subject_;
  const Use use_;
  const fs::path folder_;
  bool annotated_ = false;
  std::mutex mutex_;
  std::set<size_t> compiled_;
};

// How to run a plain build in `folder`, where alone it may write if it is `confined`.
Invocation PlainRun(const fs::path& binary, const fs::path& folder, bool confined);

}  // namespace harnessgen::cover
