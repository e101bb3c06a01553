#include "harnessgen/campaign/campaign.h"

#include <deque>

#include "harnessgen/campaign/core.h"
#include "harnessgen/campaign/engines.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::campaign {
namespace {

using Clock = std::chrono::steady_clock;

class Campaign {
 public:
  Campaign(const Launch& launch, const Spec& spec, const Options& options, const Hooks& hooks, Team& team,
           unsigned member)
      : team_(team),
        member_(member),
        spec_(spec),
        options_(options),
        hooks_(hooks),
        budget_(ParseBudget(options.budget)),
        corpus_(options.output, spec),
        station_(launch, Mailbox::Mode::kSearch),
        mailbox_(station_.mailbox()) {
    mailbox_.seed = options.seed + (uint64_t{member} << 8);
    mailbox_.max_executions = budget_.executions;
    mailbox_.stop_when_stalled = options.budget.empty();
    mailbox_.strategies.Set(options.strategies);
    if (corpus_.supersedes() && hooks.progress) {
      hooks.progress->Print(
          fmt::format("{}: its inputs have changed shape, so a new corpus is begun; the old one stays in {}\n",
                      spec.name, corpus_.folder().parent_path().string()));
    }
    for (const std::vector<Bytes>& inputs : {spec.seeds, corpus_.Load()}) {
      for (const Bytes& input : inputs) mailbox_.journal.Append({.type = Journal::Type::kKept}, input);
    }
    Journal::Record record{};
    for (ByteView input; mailbox_.journal.Read(read_, record, input);) continue;
  }

  Outcome Run() {
    constexpr int kMostDeaths = 64;
    for (int deaths = 0; deaths < kMostDeaths; ++mailbox_.seed) {
      const uint64_t before = mailbox_.executions;
      mailbox_.answered = true;
      const Exit exit = Watch();
      Collect();
      if (mailbox_.stop != Mailbox::Stop::kRunning || mailbox_.stop_wanted) break;
      if (!mailbox_.answered) {
        const ByteView input = mailbox_.request.view();
        outcome_.failures.push_back(
            {{input.begin(), input.end()}, exit.timed_out ? Ending::kSlow : Ending::kFault, 0, ++mailbox_.executions});
        deaths += exit.timed_out ? kMostDeaths / 2 : 1;
      } else if (mailbox_.executions == before && mailbox_.request.size > 0) {
        deaths += kMostDeaths / 4;  // The target has damaged the harness's own memory.
      } else if (mailbox_.executions == before) {
        const std::string output = exit.out + exit.err;
        throw Error("the harness of {} does not run:\n{}", spec_.name,
                    output.substr(output.size() - std::min<size_t>(output.size(), 2000)));
      } else if (options_.engine() == Engine::kAfl) {
        break;  // It replaces the harness by itself, so it ends only at a limit of its own.
      }
    }
    Collect();
    outcome_.stop = mailbox_.stop;
    team_.over = true;
    return std::move(outcome_);
  }

 private:
  // Runs the engine until it ends, and ends it if it no longer answers.
  Exit Watch() {
    constexpr Seconds kTick(0.01), kPatience(60), kPatienceToStop(2);
    std::optional<OneCore> core;
    if (options_.engine() == Engine::kAfl) core.emplace();
    Process engine(EngineCommand(options_.engine(), station_, team_, member_));
    uint64_t seen = mailbox_.executions;
    for (Clock::time_point moved = Clock::now();;) {
      if (const std::optional<Exit> exit = engine.Wait(kTick)) return *exit;
      Collect();
      if (std::exchange(seen, outcome_.executions) != outcome_.executions) moved = Clock::now();
      const bool spent =
          budget_.time > Seconds(0) && outcome_.seconds >= budget_.time.count() && outcome_.executions > 0;
      if (spent || team_.over || Interrupted() || (hooks_.enough && hooks_.enough(outcome_)))
        mailbox_.stop_wanted = true;
      if (Clock::now() - moved > (mailbox_.stop_wanted ? kPatienceToStop : kPatience)) {
        Exit exit = engine.Kill();
        exit.timed_out = true;
        return exit;
      }
      if (!hooks_.progress) continue;
      hooks_.progress->Update(fmt::format("{}: {:.0f} s, {}, {} open", spec_.name, outcome_.seconds,
                                          Counted(outcome_.executions, "execution"),
                                          Counted(mailbox_.unmet_branches, "branch outcome")));
    }
  }

  void Collect() {
    Journal::Record record{};
    for (ByteView view; mailbox_.journal.Read(read_, record, view);) {
      Bytes input(view.begin(), view.end());
      if (record.type == Journal::Type::kMet) {
        outcome_.met.push_back(record.key);
        continue;
      }
      if (record.type == Journal::Type::kClosest) {
        outcome_.closest[record.key] = std::move(input);
        continue;
      }
      // A fault is stored too, so that the next run meets it again at once.
      if (record.type == Journal::Type::kKept || record.ending == Ending::kFault) corpus_.Add(input);
      if (record.type == Journal::Type::kKept) {
        team_.Offer(member_, input);
        outcome_.kept.push_back({std::move(input), record.executions});
      } else {
        outcome_.failures.push_back({std::move(input), record.ending, record.key, record.executions});
      }
    }
    for (const Bytes& input : team_.Take(member_, taken_)) mailbox_.inbox.Append({}, input);
    outcome_.executions = mailbox_.executions;
    outcome_.completed = mailbox_.completed;
    outcome_.rejected = mailbox_.rejected;
    outcome_.seconds = Seconds(Clock::now() - start_).count();
  }

  Team& team_;
  const unsigned member_;
  const Spec& spec_;
  const Options& options_;
  const Hooks& hooks_;
  const Budget budget_;
  const Corpus corpus_;
  const Station station_;
  Mailbox& mailbox_;
  const Clock::time_point start_ = Clock::now();
  size_t read_ = 0;   // Of the journal.
  size_t taken_ = 0;  // Of the team's finds.
  Outcome outcome_;
};

}  // namespace

Outcome RunSearch(const Launch& launch, const Spec& spec, const Options& options, const Hooks& hooks) {
  Team team(ParseBudget(options.budget).time > Seconds(0) ? std::max(hooks.cores, 1U) : 1);
  const Hooks none;
  std::deque<Campaign> campaigns;
  for (unsigned member = 0; member < team.size(); ++member)
    campaigns.emplace_back(launch, spec, options, member == 0 ? hooks : none, team, member);
  std::vector<Outcome> outcomes(team.size());
  ParallelFor(team.size(), team.size(), [&](size_t member) { outcomes[member] = campaigns[member].Run(); });
  Outcome all;
  for (Outcome& outcome : outcomes) {
    const double seconds = std::max(all.seconds, outcome.seconds);
    Absorb(all, std::move(outcome));
    all.seconds = seconds;
  }
  std::vector<Bytes> kept;
  std::ranges::transform(all.kept, std::back_inserter(kept), &Kept::input);
  Corpus(options.output, spec).MarkMinimal(kept);
  return all;
}

void Absorb(Outcome& all, Outcome more) {
  std::set<std::string_view> known;
  for (const Kept& kept : all.kept) known.insert(AsText(kept.input));
  std::erase_if(more.kept, [&](const Kept& kept) { return known.contains(AsText(kept.input)); });
  for (Kept& kept : more.kept) all.kept.push_back({std::move(kept.input), all.executions + kept.executions});
  std::ranges::move(more.failures, std::back_inserter(all.failures));
  for (auto& [goal, input] : more.closest) all.closest[goal] = std::move(input);
  std::ranges::sort(more.met);
  std::vector<uint32_t> met;
  std::ranges::set_union(all.met, more.met, std::back_inserter(met));
  all.met = std::move(met);
  for (const uint32_t goal : all.met) all.closest.erase(goal);
  all.executions += more.executions;
  all.completed += more.completed;
  all.rejected += more.rejected;
  all.seconds += more.seconds;
  if (all.stop != Mailbox::Stop::kFinished) all.stop = more.stop;
}

TargetResult Summarize(const Spec& spec, const Outcome& outcome) {
  TargetResult result{.name = spec.name, .executions = outcome.executions, .seconds = outcome.seconds};
  result.problem = outcome.problem;
  if (!result.problem.empty() || outcome.completed > 0 || !outcome.failures.empty()) return result;
  result.problem = "no input ran to its end";
  std::vector<std::string> assumptions;
  for (const Annotation& annotation : spec.annotations) {
    const bool rejects =
        annotation.kind == Annotation::Kind::kAssumption || annotation.kind == Annotation::Kind::kHandle;
    if (rejects) assumptions.push_back(fmt::format("{}: {}", annotation.place.text(), annotation.text));
  }
  if (outcome.rejected > 0 && !assumptions.empty()) {
    result.problem = fmt::format("none of {} satisfies its assumptions:\n  {}", Counted(outcome.executions, "input"),
                                 fmt::join(assumptions, "\n  "));
  }
  return result;
}

}  // namespace harnessgen::campaign
