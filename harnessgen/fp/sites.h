// The sites of all the readings in one harness, numbered through, and which of them are the same condition.
#pragma once

#include "harnessgen/fp/subjects.h"

namespace harnessgen::fp {

class Sites {
 public:
  explicit Sites(const std::vector<Subject>& subjects);

  uint32_t first(const Reading& reading) const { return firsts_.at(&reading); }
  // Stands for the decisions of a target that have no probe.
  uint32_t result_site() const { return sites_.size() - 2; }
  const std::vector<Site>& all() const { return sites_; }

  // The first site that is the same place in the source, in any unit and any reading.
  uint32_t condition(uint32_t site) const { return conditions_[site]; }
  const SiteSource& source(uint32_t site) const { return sources_[conditions_[site]]; }
  bool decides_on_real(uint32_t site) const {
    return site + 1 < sites_.size() && sites_[site + 1].purpose == Purpose::kFlip;
  }
  // The conditions on reals that a subject may reach, each once.
  std::set<uint32_t> ConditionsOf(const Subject& subject) const;
  // The site whose flip is this goal, if it is one.
  std::optional<uint32_t> Flipped(uint32_t goal) const;

 private:
  void Add(const Reading& reading);

  std::map<const Reading*, uint32_t> firsts_;
  std::vector<Site> sites_;
  std::vector<SiteSource> sources_;
  std::vector<uint32_t> conditions_;
  std::map<std::string, uint32_t> by_key_;
};

}  // namespace harnessgen::fp
