#include "harnessgen/cover/suite.h"

#include "harnessgen/cover/observation.h"
#include "mutators/shrink.h"

namespace harnessgen::cover {
namespace {

struct Candidate {
  Test test;
  uint64_t steps = 0;
};

std::map<uint32_t, uint32_t> Hits(const Program& program, const Trace& trace) {
  std::map<uint32_t, uint32_t> hits;
  for (const Event& event : trace.events()) {
    const Site& site = program.sites[event.site];
    if (site.purpose == Purpose::kBranch)
      hits[site.first_goal + event.outcome] = trace.hits[site.first_goal + event.outcome];
  }
  return hits;
}

// Drops each test that takes nothing that the others do not, from the last to the first.
void DropRedundant(std::vector<Candidate>& chosen) {
  std::map<uint32_t, size_t> takers;
  for (const Candidate& one : chosen) {
    for (const auto& [goal, count] : one.test.hits) ++takers[goal];
  }
  for (size_t index = chosen.size(); index-- > 0 && chosen.size() > 1;) {
    const auto& hits = chosen[index].test.hits;
    if (std::ranges::any_of(hits, [&](const auto& hit) { return takers[hit.first] == 1; })) continue;
    for (const auto& [goal, count] : hits) --takers[goal];
    chosen.erase(chosen.begin() + static_cast<ptrdiff_t>(index));
  }
}

// Each outcome is the purpose of the first test that takes it.
void AssignPurposes(std::vector<Candidate>& chosen) {
  std::set<uint32_t> taken;
  for (Candidate& one : chosen) {
    one.test.purpose.clear();
    for (const auto& [goal, count] : one.test.hits) {
      if (taken.insert(goal).second) one.test.purpose.push_back(goal);
    }
  }
}

// Again and again, takes the input that adds the most. What an input adds only falls, so old counts are upper bounds.
std::vector<Candidate> CoverGreedily(std::vector<Candidate> pool) {
  std::ranges::sort(pool, {}, [](const Candidate& x) {
    return std::pair(x.steps + x.test.input.size(), campaign::AsText(x.test.input));
  });
  std::set<std::pair<int64_t, size_t>> queue;
  for (size_t index = 0; index < pool.size(); ++index) queue.emplace(-std::ssize(pool[index].test.hits), index);
  std::vector<Candidate> chosen;
  std::set<uint32_t> taken;
  while (!queue.empty()) {
    const auto [bound, index] = queue.extract(queue.begin()).value();
    const int64_t gain =
        std::ranges::count_if(pool[index].test.hits, [&](const auto& hit) { return !taken.contains(hit.first); });
    if (gain == 0 && !chosen.empty()) continue;
    if (gain < -bound) {
      queue.emplace(-gain, index);
      continue;
    }
    for (const auto& [goal, count] : pool[index].test.hits) taken.insert(goal);
    chosen.push_back(std::move(pool[index]));
  }
  DropRedundant(chosen);
  AssignPurposes(chosen);
  return chosen;
}

void Simplify(const Program& program, Codec& codec, Candidate& one, campaign::Executor& executor) {
  constexpr uint64_t kMostTries = 150, kMostSteps = 1'000'000;
  const uint64_t limit = std::max(2 * one.steps, harnessgen::Search::kUsualSteps);
  const auto keeps = [&](ByteView input) {
    const Trace& trace = executor.Run(input, limit);
    if (!trace.completed() ||
        !std::ranges::all_of(one.test.purpose, [&](uint32_t goal) { return trace.hits[goal] > 0; }))
      return false;
    one.test.hits = Hits(program, trace);
    return true;
  };
  one.test.input = Shrink(codec, one.test.input, keeps,
                          {.tries = Interrupted() ? 0 : std::min(kMostTries, kMostSteps / (one.steps + 1))});
}

}  // namespace

std::vector<Test> ChooseTests(const Program& program, const Spec& spec, const campaign::Outcome& outcome,
                              campaign::Executor& executor, Timeline& timeline) {
  std::vector<Candidate> pool;
  std::set<uint32_t> taken;
  for (const campaign::Kept& kept : outcome.kept) {
    const Trace& trace = executor.Run(kept.input, harnessgen::Search::kLongestSteps);
    if (!trace.completed()) continue;
    pool.push_back({{.input = kept.input, .hits = Hits(program, trace)}, trace.steps});
    for (const auto& [goal, count] : pool.back().test.hits) taken.insert(goal);
    if (!timeline.empty() && taken.size() == timeline.back().second) continue;
    if (timeline.size() > 1 && timeline.back().second * 50 < timeline[timeline.size() - 2].second * 51)
      timeline.pop_back();
    timeline.emplace_back(kept.executions, taken.size());
  }
  std::vector<Candidate> chosen = CoverGreedily(std::move(pool));
  Codec codec(spec.model);
  for (Candidate& one : chosen) Simplify(program, codec, one, executor);
  DropRedundant(chosen);
  // Short paths first, which tends to be the order of the source.
  std::ranges::sort(chosen, {},
                    [](const Candidate& x) { return std::pair(x.test.hits.size(), campaign::AsText(x.test.input)); });
  AssignPurposes(chosen);
  std::vector<Test> tests;
  for (Candidate& one : chosen) {
    Observe(spec, executor, one.test);
    tests.push_back(std::move(one.test));
  }
  return tests;
}

}  // namespace harnessgen::cover
