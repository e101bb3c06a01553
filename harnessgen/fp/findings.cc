#include "harnessgen/fp/findings.h"

#include <fmt/ranges.h>

#include "harnessgen/fp/reproducer.h"
#include "harnessgen/fp/wording.h"
#include "harnessgen/report/saved_finding.h"

namespace harnessgen::fp {
namespace {

Json ToJson(const Flip& flip) {
  constexpr std::array kConsequences = {"none", "jump", "discrete", "not-finite", "crash", "hang"};
  Json json = {{"pair", flip.subject->pair->name},
               {"input", ShowInput(*flip.subject, flip.input)},
               {"hex", ShowHex(*flip.subject, flip.input)},
               {"consequence", kConsequences.at(static_cast<size_t>(flip.difference.consequence))},
               {"jump", flip.difference.size},
               {"width_ulps", flip.width.ulps},
               {"share_of_inputs", flip.width.share},
               {"right_build", flip.right ? Json(*flip.right + 1) : Json()},
               {"remedy", flip.remedy},
               {"after_overflow", flip.overflowed},
               {"only_counters", flip.only_effort},
               {"callers", flip.callers},
               {"found_at", flip.executions}};
  for (const int build : {0, 1}) {
    const Decision& decision = flip.encounter.decisions[build];
    json["builds"].push_back({{"command", flip.subject->sides[build].build.label()},
                              {"operands", {ShowReal(decision.left), ShowReal(decision.right)}},
                              {"decision", decision.outcome},
                              {"effect", ShowEffect(flip.seen[build], flip.difference)}});
  }
  return json;
}

Finding Describe(const Flip& flip, const Sites& sites) {
  const Subject& subject = *flip.subject;
  const SiteSource& source = sites.source(flip.condition);
  const bool unseen = flip.encounter.decisions[0].kind == Decision::Kind::kCall;
  const Place& place = source.place.line ? source.place : subject.spec.signature().place;
  const std::string what = !unseen             ? '`' + source.text + '`'
                           : source.place.line ? "a decision inside `" + source.text + '`'
                                               : "a decision that no probe sees";
  Finding finding{.rule = "fp/branch",
                  .target = subject.spec.name,
                  .file = place.file,
                  .line = place.line,
                  .column = place.column,
                  .message = fmt::format("{} flips, and {}", what, ShowConsequence(flip)),
                  .details = {{"input", ShowInput(subject, flip.input)}, {"in hex", ShowHex(subject, flip.input)}},
                  .extra = ToJson(flip)};
  if (!flip.plot.is_null()) finding.extra["plot"] = flip.plot;
  for (const int build : {0, 1}) {
    finding.details.emplace_back(fmt::format("build {}", build + 1), subject.sides[build].build.label());
    const std::string decision = ShowDecision(sites.all()[flip.condition], flip.encounter, build);
    finding.details.emplace_back("", fmt::format("{}{}{}", decision, decision.empty() ? "" : ", and ",
                                                 ShowEffect(flip.seen[build], flip.difference)));
  }
  finding.details.insert(finding.details.end(),
                         {{"unstable", ShowWidth(flip.width)}, {"right", flip.verdict}, {"remedy", flip.remedy}});
  if (!flip.callers.empty()) finding.details.emplace_back("through", fmt::format("{}", fmt::join(flip.callers, ", ")));
  if (flip.only_effort) finding.details.emplace_back("caution", "only counters of work differ on this input");
  if (flip.overflowed)
    finding.details.emplace_back("caution", "found only after a signed integer overflow; see if the input is valid");
  std::erase_if(finding.details, [](const auto& detail) { return detail.second.empty(); });
  return finding;
}

}  // namespace

std::vector<Finding> SaveFindings(std::vector<Flip*> flips, const Sites& sites, const Workshop& workshop) {
  // Flips of one rank stay in the order of the source.
  std::ranges::sort(flips, [](const Flip* first, const Flip* second) {
    if (Outranks(*first, *second) || Outranks(*second, *first)) return Outranks(*first, *second);
    return std::pair(first->condition, first->subject) < std::pair(second->condition, second->subject);
  });
  const auto key = [](const Flip* flip) { return std::pair(flip->subject->target, flip->condition); };
  // A helper's condition that does the same to many targets is one finding.
  std::set<std::pair<std::string, uint32_t>> seen, merged;
  std::set<const Flip*> leaders;
  for (Flip* flip : flips) {
    if (!seen.insert(key(flip)).second || flip->condition == sites.result_site()) continue;
    leaders.insert(flip);
    Flip* first = *std::ranges::find_if(flips, [&](const Flip* x) {
      return x->condition == flip->condition && AsGrave(*x, *flip) && leaders.contains(x);
    });
    if (first == flip) continue;
    leaders.erase(flip);
    merged.insert(key(flip));
    for (const std::string& name : Words{flip->subject->spec.name} + flip->callers) {
      if (name != first->subject->spec.name && !std::ranges::count(first->callers, name))
        first->callers.push_back(name);
    }
  }
  seen = merged;
  std::vector<Finding> findings;
  for (const Flip* flip : flips) {
    if (!seen.insert(key(flip)).second) continue;
    const Subject& subject = *flip->subject;
    Finding& finding = findings.emplace_back(Describe(*flip, sites));
    for (const Flip* other : flips) {
      if (other == flip || key(other) != key(flip)) continue;
      finding.extra["also"].push_back(ToJson(*other));
      finding.details.emplace_back(
          "also", fmt::format("under {}, where {}{}{}", other->subject->pair->name, ShowConsequence(*other),
                              other->remedy.empty() ? "" : ": ", other->remedy));
    }
    const Json recipe = {{"request", ToJson(workshop.request())},
                         {"pair", subject.pair->name},
                         {"place", subject.spec.signature().place.text()},
                         {"encoding", Fingerprint(EncodingSignature(subject.spec.model))}};
    const std::string cause =
        fmt::format("{} {}:{}:{} {}", subject.target, finding.file, finding.line, finding.column, flip->condition);
    const fs::path folder = SaveFinding(finding, cause, recipe, workshop.request().options.output);
    campaign::SaveInput(flip->input, subject.spec, folder, workshop.request().options.output);
    finding.details.emplace_back("on its own", ShellJoin({"sh", WriteReproducer(*flip, workshop.inputs(), folder)}));
  }
  return findings;
}

}  // namespace harnessgen::fp
