#include "harnessgen/ct/reading.h"

#include "harnessgen/ct/globals.h"
#include "harnessgen/frontend/frontend.h"

namespace harnessgen::ct {
namespace {

// A test that was written for ctgrind says itself what is secret.
bool IsMarkedTest(const Program& program) {
  const auto has_spec = [](const Function& function) { return function.name.contains(kSpecPrefix); };
  const auto marks = [](const Unit& unit) { return unit.probed.contains("MAKE_MEM_UNDEFINED"); };
  return std::ranges::count(program.functions, "main", &Function::name) &&
         std::ranges::none_of(program.functions, has_spec) && std::ranges::any_of(program.units, marks);
}

}  // namespace

Reading::Reading(const Options& options, const std::vector<std::string>& flags) {
  Options flagged = options;
  flagged.flags = options.flags + flags;
  inputs = flagged.inputs();
  program = frontend::Analyze(inputs.sources, {.conditions = false, .hazards = false}, options.threads());
  const bool marked = options.functions.empty() && IsMarkedTest(program);
  Globals globals(program);
  const auto varies = [&](const Spec& spec, const Global& global) { return !marked && globals.HoldsKey(spec, global); };
  specs = Lower(program, marked ? std::vector<std::string>{"main"} : options.functions,
                {.only_annotated = true, .globals = false, .nulls = false, .every_field = true, .varies = varies});
  for (const Spec& spec : marked ? std::span<const Spec>() : specs) unvaried[spec.id] = globals.Unvaried(spec);
}

}  // namespace harnessgen::ct
