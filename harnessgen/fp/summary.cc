#include "harnessgen/fp/summary.h"

#include <fmt/ranges.h>

#include "harnessgen/fp/wording.h"

namespace harnessgen::fp {
namespace {

using enum Encounter::Verdict;
using Row = std::span<const Examined>;  // One target, under each pair.

std::string Under(const Subject& subject) { return subject.pair->name.empty() ? "" : subject.pair->name + ": "; }

// Why it was not searched.
std::string NoteOn(const Subject& subject) {
  if (subject.identical) return Under(subject) + "the two builds have identical machine code, so nothing can flip";
  // A compiler's diagnostics begin on the second line.
  const std::string& why = subject.obstacle;
  return Under(subject) + "not checked: " + why.substr(0, why.find('\n', why.find('\n') + 1));
}

std::string Cell(const Examined& examined, const Sites& sites) {
  if (!examined.subject->obstacle.empty()) return "-";
  if (examined.subject->identical) return "identical";
  if (!examined.flips.empty()) return Counted(examined.flips.size(), "flip");
  if (!ProblemOf(examined, sites).empty()) return "unknown";
  const size_t conditions = sites.ConditionsOf(*examined.subject).size(), reached = examined.nearest.size();
  if (conditions == 0 && reached == 0) return "no condition";
  const bool flips = std::ranges::any_of(examined.nearest,
                                         [](const auto& x) { return x.second.verdict != Encounter::Verdict::kAgrees; });
  return (flips ? "harmless" : "stable") + (reached < conditions ? fmt::format(" {}/{}", reached, conditions) : "");
}

void PrintGrid(const std::vector<Row>& rows, const Sites& sites) {
  size_t width = 0;
  for (const Row row : rows) width = std::max(width, row[0].subject->spec.name.size());
  const auto print = [&](std::string line, Row row, const auto& cell) {
    line.resize(width, ' ');
    for (const Examined& examined : row) line += fmt::format("  {:<14}", cell(examined));
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  };
  print("", rows[0], [](const Examined& examined) { return examined.subject->pair->name; });
  for (const Row row : rows)
    print(row[0].subject->spec.name, row, [&](const Examined& examined) { return Cell(examined, sites); });
}

void PrintObstacles(const std::vector<Examined>& results) {
  std::set<std::string> notes;
  for (const Examined& examined : results) {
    if (!examined.subject->obstacle.empty()) notes.insert(NoteOn(*examined.subject));
  }
  for (const std::string& note : notes) fmt::print("{}\n", note);
}

const char* StateOf(const Encounter* encounter) {
  if (!encounter) return "not reached";
  if (encounter->verdict == kUnjudged || encounter->verdict == kMatters) return "unjudged flip";
  if (encounter->verdict == kEclipsed) return "eclipsed flip";
  return encounter->verdict == kAgrees ? "stable" : "harmless flip";
}

// For each condition that does not flip to any effect, the nearest that it came under any pair.
Json ConditionsOf(Row row, const Sites& sites) {
  std::map<uint32_t, const Encounter*> nearest;
  for (const Examined& examined : row) {
    if (!examined.subject->searchable()) continue;
    for (const uint32_t condition : sites.ConditionsOf(*examined.subject)) nearest.try_emplace(condition);
    for (const auto& [condition, encounter] : examined.nearest) {
      const auto rank = [](const Encounter& x) { return std::pair(x.verdict, -Closeness(x.decisions[0])); };
      const Encounter*& best = nearest[condition];
      if (!best || rank(encounter) > rank(*best)) best = &encounter;
    }
  }
  for (const Examined& examined : row) {
    for (const Flip& flip : examined.flips) nearest.erase(flip.condition);
  }
  Json list = Json::array();
  for (const auto& [condition, encounter] : nearest) {
    const SiteSource& source = sites.source(condition);
    list.push_back({{"file", source.place.file},
                    {"line", source.place.line},
                    {"text", source.text},
                    {"state", StateOf(encounter)},
                    {"closest", encounter ? ShowGap(encounter->decisions[0]) : ""}});
  }
  return list;
}

void PrintConditions(const Json& conditions) {
  constexpr size_t kMostShown = 12;
  size_t shown = 0;
  constexpr std::pair<std::string_view, std::string_view> kStates[] = {
      {"unjudged flip", "flips, and its effect could not be compared"},
      {"eclipsed flip", "flips, but was seen to only along with a more serious flip"},
      {"harmless flip", "flips, but the results differ by no more than rounding"},
      {"stable", "agrees; closest: "},
      {"not reached", "was not reached"}};
  for (const auto& [state, words] : kStates) {
    for (const Json& condition : conditions) {
      if (condition["state"] != state || ++shown > kMostShown) continue;
      const std::string outcome = std::string(words) + (state == "stable" ? condition.value("closest", "") : "");
      fmt::print("  {}:{}: `{}` {}\n", condition["file"].get<std::string>(), condition["line"].get<unsigned>(),
                 condition["text"].get<std::string>(), outcome);
    }
  }
  if (shown > kMostShown) fmt::print("  and {} in the report\n", Counted(shown - kMostShown, "more condition"));
}

TargetResult SummarizeRow(Row row, const Sites& sites, bool detailed) {
  const Spec& spec = row[0].subject->spec;
  TargetResult target{.name = spec.name, .problem = spec.problem, .skipped = !spec.problem.empty()};
  if (target.skipped) return target;
  size_t flips = 0;
  Words notes;
  for (const Examined& examined : row) {
    const Subject& subject = *examined.subject;
    const std::string problem = ProblemOf(examined, sites);
    target.executions += examined.outcome.executions;
    target.seconds += examined.outcome.seconds;
    flips += examined.flips.size();
    if (target.problem.empty() && !problem.empty()) target.problem = Under(subject) + problem;
    if (!subject.searchable()) notes.push_back(NoteOn(subject));
    target.extra["pairs"].push_back({{"name", subject.pair->name},
                                     {"builds", {subject.pair->builds[0].label(), subject.pair->builds[1].label()}},
                                     {"verdict", Cell(examined, sites)},
                                     {"reason", subject.obstacle.empty() ? problem : subject.obstacle},
                                     {"executions", examined.outcome.executions}});
  }
  if (std::ranges::none_of(row, [](const Examined& examined) { return examined.subject->obstacle.empty(); })) {
    target.problem = row[0].subject->obstacle;
    target.skipped = !spec.named;
    return target;
  }
  const Json& conditions = target.extra["conditions"] = ConditionsOf(row, sites);
  if (!detailed) return target;
  const std::string found = flips                                     ? Counted(flips, "flip")
                            : conditions.empty() && target.executions ? "no condition on a real, and no flip"
                                                                      : "no flip";
  fmt::print("{}: {}{}\n", spec.name, found, target.executions ? " in " + Counted(target.executions, "execution") : "");
  for (const std::string& note : notes) fmt::print("  {}\n", note);
  PrintConditions(conditions);
  return target;
}

}  // namespace

std::string DoubtOf(const Examined& examined) {
  if (!examined.doubts.empty()) return examined.doubts.front();
  const bool unjudged = std::ranges::any_of(
      examined.nearest, [](const auto& x) { return x.second.verdict == kUnjudged || x.second.verdict == kEclipsed; });
  return unjudged ? "a condition flips, but not all that the function does can be compared; wrap it in one that "
                    "returns numbers"
                  : "";
}

std::string ProblemOf(const Examined& examined, const Sites& sites) {
  const Subject& subject = *examined.subject;
  if (!subject.searchable() || !examined.flips.empty()) return "";
  if (examined.outcome.executions == 0 && Interrupted()) return "the run was interrupted";
  if (std::string doubt = DoubtOf(examined); !doubt.empty()) return doubt;
  if (std::string problem = campaign::Summarize(subject.spec, examined.outcome).problem; !problem.empty())
    return problem;
  if (examined.outcome.completed == 0) return "no input ran to its end in either build";
  const bool unreached = examined.nearest.empty() && !sites.ConditionsOf(subject).empty();
  return unreached ? "no input reached any of its conditions on reals" : "";
}

std::vector<TargetResult> Summarize(const std::vector<Examined>& results, const Sites& sites) {
  constexpr size_t kMostDetailed = 10;
  std::vector<Row> rows, checked;
  for (auto begin = results.begin(); begin != results.end();) {
    const auto end = std::find_if(begin, results.end(),
                                  [&](const Examined& x) { return x.subject->target != begin->subject->target; });
    rows.emplace_back(std::exchange(begin, end), end);
    if (rows.back()[0].subject->spec.problem.empty()) checked.push_back(rows.back());
  }
  const bool detailed = checked.size() <= kMostDetailed;
  std::vector<TargetResult> targets;
  targets.reserve(rows.size());
  for (const Row row : rows) targets.push_back(SummarizeRow(row, sites, detailed));
  if (!checked.empty() && (checked[0].size() > 1 || !detailed)) {
    if (detailed) fmt::print("\n");
    PrintGrid(checked, sites);
    if (!detailed) PrintObstacles(results);
  }
  return targets;
}

}  // namespace harnessgen::fp
