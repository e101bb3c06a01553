#include "harnessgen/cover/subject.h"

#include "harnessgen/campaign/selection.h"
#include "harnessgen/frontend/frontend.h"

namespace harnessgen::cover {
namespace {

bool Needs(const Spec& spec, const std::string& symbol) {
  const std::string name = symbol.substr(0, symbol.find('('));
  const auto uses = [&](const Fact& fact) { return fact.slot == "::" + name; };
  return std::ranges::any_of(spec.imports,
                             [&](const std::string& key) { return key == name || key.starts_with(name + ' '); }) ||
         std::ranges::any_of(spec.reach,
                             [&](const Function* function) { return std::ranges::any_of(function->facts, uses); });
}

// A release build leaves out the assertions, which are how a library states its preconditions.
Inputs WithAssertions(const Options& options) {
  Inputs inputs = options.inputs();
  if (std::ranges::contains(options.flags, "-DNDEBUG")) return inputs;
  for (Source& source : inputs.sources) std::erase(source.flags, "-DNDEBUG");
  return inputs;
}

}  // namespace

Subject::Subject(const Options& options)
    : options(options),
      inputs(WithAssertions(options)),
      program(frontend::Analyze(inputs.sources, {}, options.threads())) {
  std::vector<Spec> all = Lower(program, options.functions, {.handles = true});
  for (const size_t index : campaign::Select(options, inputs, program, all)) specs.push_back(std::move(all[index]));
}

campaign::Linking Subject::Build(const fs::path& folder, const fs::path& binary) {
  for (;;) {
    const campaign::Linking linking{
        campaign::CompileHarness(program, inputs, specs, options.sanitizers(), folder, options.threads()),
        inputs.linker, "runtime_cover", options.sanitizers()};
    try {
      LinkHarness(linking, options.engine(), binary);
      return linking;
    } catch (const campaign::MissingSymbols& missing) {
      bool dropped = false;
      for (Spec& spec : specs) {
        const auto needed =
            std::ranges::find_if(missing.names, [&](const std::string& name) { return Needs(spec, name); });
        if (needed == missing.names.end() || !spec.problem.empty()) continue;
        if (spec.named) throw;
        spec.problem = fmt::format("it needs the missing symbol {}; add its file, or its library after --", *needed);
        dropped = true;
      }
      const bool all = options.shard.empty() && options.changed.empty();
      if (!dropped || (all && !std::ranges::contains(specs, "", &Spec::problem))) throw;
    }
  }
}

}  // namespace harnessgen::cover
