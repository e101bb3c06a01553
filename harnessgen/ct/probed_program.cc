#include "harnessgen/ct/probed_program.h"

#include "harnessgen/runtime/ct/models.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen::ct {

ProbedProgram::ProbedProgram(std::vector<LinkedObject> objects, Leakage leakage, const fs::path& folder,
                             unsigned jobs) {
  for (LinkedObject& object : objects) units_.push_back({std::move(object)});
  const auto for_each_unit = [&](const std::function<void(Unit&, size_t)>& work) {
    ParallelFor(units_.size(), jobs, [&](size_t index) {
      try {
        if (units_[index].refusal.empty()) work(units_[index], index);
      } catch (const Error& error) {
        units_[index].refusal = error.what();
      }
    });
  };
  for_each_unit([&](Unit& unit, size_t) {
    unit.listing = ReadListing(unit.object.assembly);
    unit.plan = PlanProbes(unit.listing, leakage);
  });
  for (Unit& unit : units_) {
    unit.numbering = end_;
    end_.first_block += unit.plan.blocks.size();
    for (const PlannedBlock& block : unit.plan.blocks) end_.first_site += block.decisions.size();
  }
  for_each_unit([&](Unit& unit, size_t index) {
    std::vector<std::string> modelled;
    for (const std::string& name : unit.listing.imported) {
      if (FindLibraryModel(name) >= 0 && !Definer(name)) modelled.push_back(name);
    }
    const std::string object = EmitProbes(unit.object.assembly, unit.listing, unit.plan, unit.numbering, modelled);
    unit.probed = folder / fmt::format("probed{}.o", index);
    WriteFile(unit.probed, object);
  });
}

const Unit& ProbedProgram::UnitOf(uint32_t block) const {
  return *std::prev(
      std::ranges::upper_bound(units_, block, {}, [](const Unit& unit) { return unit.numbering.first_block; }));
}

const PlannedBlock& ProbedProgram::BlockOf(uint32_t block) const {
  const Unit& unit = UnitOf(block);
  return unit.plan.blocks.at(block - unit.numbering.first_block);
}

const Unit* ProbedProgram::Definer(const std::string& symbol) const {
  const auto found = std::ranges::find_if(units_, [&](const Unit& unit) {
    const auto defined = unit.object.symbols.find(symbol);
    return defined != unit.object.symbols.end() && defined->second.address;
  });
  return found == units_.end() ? nullptr : &*found;
}

}  // namespace harnessgen::ct
