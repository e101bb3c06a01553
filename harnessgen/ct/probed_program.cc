#include "harnessgen/ct/probed_program.h"

#include "harnessgen/runtime/ct/models.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen::ct {

ProbedProgram::ProbedProgram(std::vector<LinkedObject> objects, Leakage leakage, const fs::path& folder,
                             unsigned jobs) {
  for (LinkedObject& object : objects) modules_.push_back({std::move(object)});
  const auto for_each_module = [&](const std::function<void(Module&, size_t)>& work) {
    ParallelFor(modules_.size(), jobs, [&](size_t index) {
      try {
        if (modules_[index].refusal.empty()) work(modules_[index], index);
      } catch (const Error& error) {
        modules_[index].refusal = error.what();
      }
    });
  };
  for_each_module([&](Module& module, size_t) {
    module.listing = ReadListing(module.object.assembly);
    module.plan = PlanProbes(module.listing, leakage);
  });
  for (Module& module : modules_) {
    module.numbering = end_;
    end_.first_block += module.plan.blocks.size();
    for (const PlannedBlock& block : module.plan.blocks) end_.first_site += block.decisions.size();
  }
  for_each_module([&](Module& module, size_t index) {
    std::vector<std::string> modelled;
    for (const std::string& name : module.listing.imported) {
      if (FindLibraryModel(name) >= 0 && !Definer(name)) modelled.push_back(name);
    }
    const std::string object =
        EmitProbes(module.object.assembly, module.listing, module.plan, module.numbering, modelled);
    module.probed = folder / fmt::format("probed{}.o", index);
    WriteFile(module.probed, object);
  });
}

const Module& ProbedProgram::ModuleOf(uint32_t block) const {
  return *std::prev(
      std::ranges::upper_bound(modules_, block, {}, [](const Module& module) { return module.numbering.first_block; }));
}

const PlannedBlock& ProbedProgram::BlockOf(uint32_t block) const {
  const Module& module = ModuleOf(block);
  return module.plan.blocks.at(block - module.numbering.first_block);
}

const Module* ProbedProgram::Resolve(const Module& user, const std::string& symbol) const {
  const auto own = user.object.symbols.find(symbol);
  return own != user.object.symbols.end() && own->second.address ? &user : Definer(symbol);
}

const Module* ProbedProgram::Definer(const std::string& symbol) const {
  const auto found = std::ranges::find_if(modules_, [&](const Module& module) {
    const auto defined = module.object.symbols.find(symbol);
    return defined != module.object.symbols.end() && defined->second.address;
  });
  return found == modules_.end() ? nullptr : &*found;
}

}  // namespace harnessgen::ct
