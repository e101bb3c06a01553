#include "harnessgen/fp/workshop.h"

#include "harnessgen/fp/effects.h"
#include "harnessgen/runtime/fp/observation.h"
#include "harnessgen/spec/glue.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::fp {
namespace {

std::string BuildEntry(const Side& side, const Variant& plain, const Variant& probed) {
  return fmt::format("{{&{}, &{}, {}, {}, {}}}", plain.Symbol(*side.spec), probed.Symbol(*side.spec),
                     StringLiteral(WriteTarget(side.layout)), plain.modes.mxcsr, plain.modes.x87_control);
}

// The runtime finds the pair around the target that it is given.
std::string PairEntry(const std::string& id, const Spec& spec, const Model& model, const Words& builds,
                      uint32_t result_site) {
  const Effects effects = EffectsOf(spec);
  return fmt::format(
      "\nconst struct hg_fp_pair hg_pair_{0} __asm__(\"hg_target_{0}\") = {{\n"
      "    {{\"{0}\", {1}}},\n    {{{2},\n     {3}}},\n    {4}, {5:d}, {6:d}, {7:d}, {8:d}}};\n"
      "extern const struct hg_target hg_listed_{0} __asm__(\"hg_target_{0}\");\nHG_LIST_TARGET(hg_listed_{0});\n",
      id, StringLiteral(WriteTarget(model)), builds[0], builds[1], result_site, effects.prints, effects.draws,
      effects.uses_errno, effects.hides);
}

}  // namespace

Variant& Workshop::VariantFor(std::vector<Variant>& variants, const Side& side, std::optional<uint32_t> first_site) {
  auto variant = std::ranges::find_if(
      variants, [&](const Variant& x) { return x.build == side.build && x.first_site == first_site; });
  if (variant == variants.end()) {
    variant = variants.insert(variant, {.build = side.build,
                                        .reading = side.reading,
                                        .first_site = first_site,
                                        .name = fmt::format("build{}", made_++)});
  }
  if (!std::ranges::count(variant->specs, side.spec->id, &Spec::id)) variant->specs.push_back(*side.spec);
  return *variant;
}

campaign::Linking Workshop::CompilePairs(std::vector<Subject>& subjects, const Sites& sites) {
  std::vector<Variant> variants;
  const auto plain = [&](const Side& side) -> Variant& { return VariantFor(variants, side, {}); };
  const auto probed = [&](const Side& side) -> Variant& {
    return VariantFor(variants, side, sites.first(*side.reading));
  };
  for (const Subject& subject : subjects) {
    for (const Side& side : subject.sides) {
      if (!subject.searchable()) continue;
      plain(side);
      probed(side);
    }
  }
  Compile(variants, request_, inputs(), scratch_.path());

  std::string pairs;
  for (Subject& subject : subjects) {
    if (!subject.searchable()) continue;
    const auto& [first, second] = subject.sides;
    subject.identical =
        plain(first).fingerprint == plain(second).fingerprint && plain(first).modes == plain(second).modes;
    for (Reach& reach : subject.spec.model.reach) {
      reach.begin += sites.first(*first.reading);
      reach.end += sites.first(*first.reading);
    }
    // With no condition in sight, all that is left to search for is a decision that has no probe.
    if (sites.ConditionsOf(subject).empty())
      subject.spec.model.reach.push_back({sites.result_site(), sites.result_site() + 2, 0});
    const Words builds = {BuildEntry(first, plain(first), probed(first)),
                          BuildEntry(second, plain(second), probed(second))};
    pairs += PairEntry(subject.spec.id, subject.spec, subject.spec.model, builds, sites.result_site());
  }
  return Tie(variants, pairs, &sites);
}

fs::path Workshop::LinkAlone(const std::vector<Side>& sides) {
  std::vector<Variant> variants;
  for (const Side& side : sides) VariantFor(variants, side, {});
  Compile(variants, request_, inputs(), scratch_.path());
  std::string pairs;
  for (size_t i = 0; i < sides.size(); ++i) {
    const std::string build = BuildEntry(sides[i], variants[0], variants[0]);
    pairs += PairEntry(std::to_string(i), *sides[i].spec, sides[i].layout, {build, build}, 0);
  }
  return Link(Tie(variants, pairs, nullptr), campaign::Engine::kLibFuzzer);
}

campaign::Linking Workshop::Tie(const std::vector<Variant>& variants, const std::string& pairs, const Sites* sites) {
  campaign::Linking linking{.flags = inputs().linker, .runtime = "runtime_fp"};
  std::string conditions, places, declarations;
  for (uint32_t site = 0; sites && site < sites->all().size(); ++site) {
    const SiteSource& source = sites->source(site);
    const std::string place =
        source.place.line ? fmt::format("`{}` at {}", source.text, source.place.text()) : "something";
    conditions += fmt::format("{}, ", sites->condition(site));
    places += sites->decides_on_real(site) ? StringLiteral(place) + ",\n" : "0, ";
  }
  for (const Variant& variant : variants) {
    linking.objects.push_back(variant.object);
    for (const Spec& spec : variant.specs)
      declarations += fmt::format("extern const struct hg_target {};\n", variant.Symbol(spec));
    std::ranges::copy_if(variant.build.flags, std::back_inserter(linking.flags), IsLinkerFlag);
  }
  const fs::path table = scratch_.path() / fmt::format("table{}.c", made_++),
                 object = fs::path(table).replace_extension(".o");
  WriteFile(table,
            FillTemplate("fp_table.c.in", {{"sites", SitesDefinition(sites ? sites->all() : std::vector<Site>())},
                                           {"conditions", conditions},
                                           {"places", places},
                                           {"pairs", declarations + pairs}}));
  const std::string compiler = variants.empty() ? LlvmProgram("clang").string() : variants[0].build.compiler;
  const Exit exit =
      Run({.arguments = {compiler, "-w", "-fPIE", "-I", Resource("include"), "-x", "c", "-c", table, "-o", object}});
  if (!exit.ok()) throw Error("the table of builds does not compile:\n{}", exit.err);
  linking.objects.push_back(object);
  return linking;
}

fs::path Workshop::Link(const campaign::Linking& linking, campaign::Engine engine) {
  fs::path binary = scratch_.path() / fmt::format("harness{}", made_++);
  campaign::LinkHarness(linking, engine, binary);
  return binary;
}

campaign::Launch Workshop::LaunchOf(const fs::path& binary, const std::string& target, std::optional<int> alone) const {
  campaign::Launch launch{.binary = binary, .target = target, .confined = !request_.options.unconfined};
  if (alone) launch.environment[kAloneVariable] = std::to_string(*alone);
  return launch;
}

}  // namespace harnessgen::fp
