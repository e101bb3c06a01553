// One build of the user's program, twice over: as the compiler made it, and with probes.
#pragma once

#include "harnessgen/campaign/harness.h"
#include "harnessgen/ct/reading.h"
#include "harnessgen/ct/untouched_code.h"
#include "harnessgen/runtime/ct/settings.h"

namespace harnessgen::ct {

class Subject {
 public:
  // Compiles into `folder`. Throws if that fails.
  Subject(const Reading& reading, Build build, const Options& options, const fs::path& folder);

  const Build& build() const { return build_; }
  const fs::path& folder() const { return folder_; }
  // Their models have what only the machine code tells.
  const std::vector<Spec>& specs() const { return specs_; }
  const ProbedProgram& probed() const { return *probed_; }
  UntouchedCode& untouched() { return *untouched_; }

  // The user's own frames at an instruction, innermost first. Those in system headers and in glue are left out.
  std::vector<Frame> FramesAt(Spot spot);
  // "gcc -O2", or the name of the object if the user built that.
  std::string OriginOf(Spot spot) const;

  // Why the file in which the target is called has no probes, if it has none.
  std::string WhyUnobservable(const Spec& spec) const;
  const Reading& reading() const { return reading_; }

  // The linker's complaint about symbols that nothing defines, if it had one. They matter only if a call uses them.
  const std::string& missing() const { return missing_; }

  // The harness with probes. One that is to run alone carries its source lines, and changes the models.
  campaign::Linking Harness(bool stands_alone);

 private:
  std::vector<fs::path> Compile();
  void LinkUntouched(const fs::path& executable, const fs::path& map);
  void CompleteModels();

  const Reading& reading_;
  Build build_;
  Leakage leakage_;
  unsigned jobs_;
  fs::path folder_;
  std::vector<Spec> specs_;
  std::vector<fs::path> objects_;
  std::vector<std::string> linker_;
  std::string missing_;
  std::optional<ProbedProgram> probed_;
  std::optional<UntouchedCode> untouched_;
};

}  // namespace harnessgen::ct
