#include "harnessgen/campaign/sharing.h"

#include <cmath>

#include "harnessgen/toolchain/error.h"

namespace harnessgen::campaign {
namespace {

using Clock = std::chrono::steady_clock;

class Sharing {
 public:
  Sharing(std::span<const Spec> specs, const Options& options)
      : specs_(specs),
        options_(options),
        total_(ParseBudget(options.total).time),
        outcomes_(specs.size()),
        accounts_(specs.size()) {
    cores_ = options.threads() / std::max<size_t>(1, std::ranges::count(specs, "", &Spec::problem));
    // A third of the time goes to a first look at every target.
    const Seconds first = total_ * options.threads() / (3.0 * static_cast<double>(specs.size()));
    for (size_t index = 0; index < specs.size(); ++index) accounts_[index] = {specs[index].problem.empty(), first};
  }

  void Work(const std::function<Launch(const Spec&)>& launch, ProgressLine& progress) {
    while (const std::optional<size_t> index = Take()) {
      const Account account = accounts_[*index];
      Options options = options_;
      options.seed += account.turns << 16;
      // A first turn also ends when it stalls.
      options.budget = account.turns == 0 ? "" : "1000h";
      const Seconds slice = std::min(account.slice, Left());
      double started = 0;  // Starting the harness does not count.
      const auto enough = [&](const Outcome& so_far) {
        if (so_far.executions == 0) started = so_far.seconds;
        return so_far.executions > 0 && so_far.seconds - started >= slice.count();
      };
      try {
        Settle(*index, RunSearch(launch(specs_[*index]), specs_[*index], options, {&progress, enough, cores_}));
      } catch (const Error& error) {
        outcomes_[*index].problem = error.what();
      }
    }
  }

  std::vector<Outcome> outcomes() && { return std::move(outcomes_); }

 private:
  struct Account {
    bool waiting = false;
    Seconds slice;
    uint64_t turns = 0;
    double promise = std::numeric_limits<double>::infinity();  // The gain to expect from a second.
  };

  Seconds Left() const { return total_ - (Clock::now() - start_); }

  std::optional<size_t> Take() {
    const std::scoped_lock lock(mutex_);
    const auto best =
        std::ranges::max_element(accounts_, {}, [](const Account& x) { return std::pair(x.waiting, x.promise); });
    if (!best->waiting || Interrupted() || (best->turns > 0 && Left() < Seconds(0.1))) return {};
    best->waiting = false;
    return best - accounts_.begin();
  }

  void Settle(size_t index, Outcome outcome) {
    const std::scoped_lock lock(mutex_);
    Account& account = accounts_[index];
    Outcome& all = outcomes_[index];
    const auto gain = std::ranges::count_if(outcome.met, [&](uint32_t goal) { return met_.insert(goal).second; });
    // What lies at its frontier, and no other target has met, is what it may gain later.
    const auto open = std::ranges::count_if(outcome.closest, [&](const auto& x) { return !met_.contains(x.first); });
    account.slice = std::max(Seconds(0.2), Seconds(all.seconds + outcome.seconds));
    const double recent = static_cast<double>(gain) * (account.turns == 0 ? 0.02 : 1);
    const double untested = all.completed + outcome.completed == 0 && outcome.rejected > 0 ? 0.5 : 0;
    account.promise = (recent + untested + 0.05 * static_cast<double>(open) + 0.01) / account.slice.count();
    account.waiting = outcome.stop != Mailbox::Stop::kFinished && outcome.stop != Mailbox::Stop::kRunning;
    ++account.turns;
    Absorb(all, std::move(outcome));
  }

  const std::span<const Spec> specs_;
  const Options& options_;
  const Seconds total_;
  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  std::vector<Outcome> outcomes_;
  std::vector<Account> accounts_;
  std::set<uint32_t> met_;
  unsigned cores_ = 1;  // For each target.
};

}  // namespace

std::vector<Outcome> ShareTime(const std::function<Launch(const Spec&)>& launch, std::span<const Spec> specs,
                               const Options& options, ProgressLine& progress) {
  if (specs.empty()) return {};
  Sharing sharing(specs, options);
  ParallelFor(options.threads(), options.threads(), [&](size_t) { sharing.Work(launch, progress); });
  return std::move(sharing).outcomes();
}

}  // namespace harnessgen::campaign
