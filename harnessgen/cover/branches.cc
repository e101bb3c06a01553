#include "harnessgen/cover/branches.h"

namespace harnessgen::cover {

void Branches::Add(const Spec& spec, const std::vector<Test>& tests) {
  const std::scoped_lock lock(mutex_);
  functions_.insert(spec.reach.begin(), spec.reach.end());
  for (const Test& test : tests) {
    const Witness witness{{spec.reach.size(), spec.id}, ShowCall(spec.name, spec.model, test.input)};
    for (const uint32_t goal : test.purpose) {
      Witness& known = witnesses_.try_emplace(goal, witness).first->second;
      if (witness.rank < known.rank) known = witness;
    }
  }
}

Json Branches::ToJson() const {
  Json branches = Json::array();
  for (const Function* function : functions_) {
    for (uint32_t index = function->first_site; index < function->end_site; ++index) {
      const Site& site = program_.sites[index];
      const SiteSource& source = program_.site_sources[index];
      if (site.purpose != Purpose::kBranch) continue;
      Json outcomes = Json::object();
      for (uint32_t outcome = 0; outcome < site.outcomes(); ++outcome) {
        const std::string label = site.relation != Relation::kSwitch ? fmt::to_string(outcome == 1)
                                  : outcome < source.labels.size()   ? source.labels[outcome]
                                                                     : "default";
        const auto witness = witnesses_.find(site.first_goal + outcome);
        outcomes[label] = witness == witnesses_.end() ? Json() : Json(witness->second.call);
      }
      branches.push_back({{"site", index},
                          {"file", source.place.file},
                          {"line", source.place.line},
                          {"condition", source.text},
                          {"outcomes", outcomes}});
    }
  }
  return branches;
}

}  // namespace harnessgen::cover
