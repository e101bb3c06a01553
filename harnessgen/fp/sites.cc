#include "harnessgen/fp/sites.h"

namespace harnessgen::fp {

Sites::Sites(const std::vector<Subject>& subjects) {
  // The sources as they are written come first, since they have the columns and the words that the user knows.
  for (const bool rewritten : {false, true}) {
    for (const Subject& subject : subjects) {
      for (const Side& side : subject.sides) {
        if (side.reading && side.reading->precision.has_value() == rewritten && !firsts_.contains(side.reading))
          Add(*side.reading);
      }
    }
  }
  for (const Site& site : {Site{.purpose = Purpose::kValue}, FlipSite()}) {
    conditions_.push_back(sites_.size());
    sites_.push_back(site);
    sources_.emplace_back();
  }
  NumberGoals(sites_);
}

// Columns move when macros expand otherwise, so a condition is known by its line and its rank among its like there.
void Sites::Add(const Reading& reading) {
  const Program& program = reading.program;
  const uint32_t first = firsts_[&reading] = sites_.size();
  sites_.insert(sites_.end(), program.sites.begin(), program.sites.end());
  sources_.insert(sources_.end(), program.site_sources.begin(), program.site_sources.end());
  std::map<std::string, unsigned> ranks;
  for (uint32_t site = first; site < sites_.size(); ++site) {
    conditions_.push_back(site);
    if (std::ranges::count(program.units, site - first, &Unit::first_site)) ranks.clear();
    if (!decides_on_real(site)) continue;
    const Place& place = sources_[site].place;
    const std::string key =
        fmt::format("{}:{} {} {}", fs::path(place.file).lexically_normal().string(), place.line,
                    static_cast<int>(sites_[site].relation), static_cast<int>(sites_[site].purpose));
    conditions_.back() = by_key_.try_emplace(fmt::format("{} {}", key, ranks[key]++), site).first->second;
  }
}

std::set<uint32_t> Sites::ConditionsOf(const Subject& subject) const {
  std::set<uint32_t> conditions;
  const Side& side = subject.sides[0];
  for (const Function* function : side.spec->reach) {
    for (uint32_t site = function->first_site; site < function->end_site; ++site) {
      if (decides_on_real(first(*side.reading) + site)) conditions.insert(condition(first(*side.reading) + site));
    }
  }
  return conditions;
}

std::optional<uint32_t> Sites::Flipped(uint32_t goal) const {
  const auto site = std::ranges::upper_bound(sites_, goal, {}, &Site::first_goal) - 1;
  return site->purpose == Purpose::kFlip ? std::optional<uint32_t>(site - sites_.begin() - 1) : std::nullopt;
}

}  // namespace harnessgen::fp
