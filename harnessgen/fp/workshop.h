// Makes fp's harnesses: it compiles the variants that the subjects need, and ties them together with a table.
#pragma once

#include <atomic>
#include "harnessgen/frontend/frontend.h"

#include "harnessgen/campaign/harness.h"
#include "harnessgen/campaign/launch.h"
#include "harnessgen/fp/sites.h"
#include "harnessgen/fp/variant.h"

namespace harnessgen::fp {

class Workshop {
 public:
  // `pair` and `prunes` are as for Readings.
  Workshop(const Request& request, const Pair& pair, bool prunes)
      : request_(request), readings_(request, pair, prunes, scratch_.path()) {}

  const Request& request() const { return request_; }
  const Inputs& inputs() const { return readings_.inputs(); }
  Readings& readings() { return readings_; }

  // Everything that goes into a harness of the subjects. It completes their specs' models, and marks those whose
  // builds turn out identical.
  campaign::Linking CompilePairs(std::vector<Subject>& subjects, const Sites& sites);
  fs::path Link(const campaign::Linking& linking, campaign::Engine engine);

  // A harness in which each side, without probes, is the first build of the target that has its index as id. The
  // sides are of one build.
  fs::path LinkAlone(const std::vector<Side>& sides);

  // With `alone`, 0 or 1, the process runs only that build.
  campaign::Launch LaunchOf(const fs::path& binary, const std::string& target, std::optional<int> alone = {}) const;

 private:
  Variant& VariantFor(std::vector<Variant>& variants, const Side& side, std::optional<uint32_t> first_site);
  campaign::Linking Tie(const std::vector<Variant>& variants, const std::string& pairs, const Sites* sites);

  const Request& request_;
  ScratchFolder scratch_;
  Readings readings_;
  std::atomic<unsigned> made_ = 0;  // Numbers the files.
};

}  // namespace harnessgen::fp
