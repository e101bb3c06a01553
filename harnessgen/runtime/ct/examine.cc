// What follows the search: from the first pair that differed at each point, to a minimised pair for every leak.
#include <map>

#include "harnessgen/runtime/ct/pair.h"
#include "harnessgen/runtime/ct/recorder.h"
#include "harnessgen/runtime/ct/twin.h"

namespace harnessgen::ct {
namespace {

constexpr size_t kEffortPerLeak = 10'000'000, kEffortInAll = 200'000'000;

// The values that a point has each time that its block runs.
std::vector<Word> ValuesAt(Words words, const Point& point) {
  std::vector<Word> values;
  for (size_t at = 0, after = 0; at < words.size(); at = after) {
    const Block& block = BlockAt(&words[at]);
    after = at + block.words;
    if (block.transfer == Transfer::kModel || block.number != point.block) continue;
    const size_t index = (point.model >= 0 || point.word == 0 ? after : at) + point.word;
    if (index < words.size()) values.push_back(words[index]);
  }
  return values;
}

class Examiner {
 public:
  Examiner(const Model& model, PairRunner& runner, const Ledger& ledger)
      : model_(model), runner_(runner), ledger_(ledger) {}

  void Run() {
    std::set<InputPair> pairs;
    for (const auto& [note, pair] : ledger_.Notes()) {
      if (note.kind == Note::Kind::kSuspect || note.kind == Note::Kind::kSaved) pairs.insert(pair);
    }
    std::vector<InputPair> diverging;
    for (InputPair pair : pairs) {
      MakeRoomFor(pair);
      if (IsStable(pair) && Collect(pair, false)) diverging.push_back(pair);
    }
    LookBehindJumps(diverging);
    while (!open_.empty()) Settle();
  }

 private:
  struct Witness {
    InputPair pair;
    bool forced, steered;
  };

  // How many runs of the last pair the effort pays for.
  size_t Affordable(size_t effort, size_t least, size_t most) const {
    return std::clamp(effort / (runner_.first().words.size() + kWordsPerCall), least, most);
  }

  // Raises the limit until one of the calls ends well within it, and puts that one first. The other may never end.
  void MakeRoomFor(InputPair& pair) {
    const auto fits = [&](const Bytes& input) {
      const Call& call = runner_.First(input);
      return call.ending != Ending::kSlow && call.set_up.size() + call.words.size() < limit_ / 2;
    };
    for (;; limit_ *= 4) {
      runner_.Limit(limit_);
      if (limit_ >= kMaxTraceWords || fits(pair[0])) return;
      if (fits(pair[1])) return std::swap(pair[0], pair[1]);
    }
  }

  bool IsStable(const InputPair& pair) {
    runner_.First(pair[0]);
    const std::vector<Found> unstable = runner_.Instabilities(pair, Affordable(1'000'000, 1, 16));
    if (!unstable.empty()) ledger_.Add(runner_.NoteOf(Note::Kind::kUnstable, unstable.front()), pair[0], pair[1]);
    return unstable.empty();
  }

  // The first difference at each point. One that only steering shows counts if the calls, left alone, differ there too.
  std::map<Point, Found> Leaks(const InputPair& pair, bool steer) {
    runner_.First(pair[0]);
    std::map<Point, Found> leaks;
    for (const Found& found : runner_.Second(pair[1], steer)) leaks.emplace(found.point, found);
    if (!steer) return leaks;
    runner_.Second(pair[1]);
    std::erase_if(leaks, [&](const auto& leak) {
      if (!leak.second.forced) return false;
      const auto first = ValuesAt(runner_.first().words, leak.first),
                 second = ValuesAt(runner_.second().words, leak.first);
      const auto [a, b] = std::ranges::mismatch(first, second);
      return a == first.end() || b == second.end();
    });
    return leaks;
  }

  // Returns whether the calls went different ways.
  bool Collect(const InputPair& pair, bool steer) {
    bool diverged = false;
    for (const auto& [point, found] : Leaks(pair, steer)) {
      const auto [known, fresh] = open_.try_emplace(point, Witness{pair, found.forced, steer});
      if (known->second.forced && !found.forced) known->second = {pair, false, steer};
      diverged |= point.word == 0;
    }
    return diverged;
  }

  void LookBehindJumps(const std::vector<InputPair>& diverging) {
    Twins twins(model_);
    Random random(1);
    for (InputPair pair : diverging) {
      Collect(pair, true);
      for (size_t count = Affordable(1'000'000 / diverging.size(), 2, 24); count > 0; --count) {
        if (count % 2) std::swap(pair[0], pair[1]);
        twins.Of(pair[0]);
        twins.Make(random, pair[1]);
        Collect(pair, true);
      }
    }
  }

  // Minimises the pair of one leak. The result serves for all others that it shows as well.
  void Settle() {
    const auto [point, witness] = *open_.begin();
    const bool steer = witness.forced && witness.steered;
    runner_.First(witness.pair[0]);
    const size_t cost = runner_.first().words.size() + kWordsPerCall;
    const size_t attempts = std::min(Affordable(kEffortPerLeak / (steer ? 32 : 1), 24, 2000), effort_left_ / cost);
    const InputPair pair = Minimize(model_, witness.pair, attempts, [&](const InputPair& candidate) {
      effort_left_ -= std::min(effort_left_, cost);
      const std::map<Point, Found> leaks = Leaks(candidate, steer);
      return leaks.contains(point) && leaks.at(point).forced <= witness.forced &&
             (!witness.forced || runner_.second().completed());
    });
    for (const auto& [shown, found] : Leaks(pair, steer)) {
      const auto open = open_.find(shown);
      if (open == open_.end() || found.forced > open->second.forced) continue;
      ledger_.Add(runner_.NoteOf(Note::Kind::kLeak, found), pair[0], pair[1]);
      open_.erase(open);
    }
    open_.erase(point);
  }

  const Model& model_;
  PairRunner& runner_;
  const Ledger& ledger_;
  std::map<Point, Witness> open_;
  size_t effort_left_ = kEffortInAll, limit_ = size_t{1} << 18;
};

}  // namespace

void Examine(const Model& model, PairRunner& runner, const Ledger& ledger) {
  runner.BeThorough(true);
  Examiner(model, runner, ledger).Run();
  ledger.counts().examined = true;
}

}  // namespace harnessgen::ct
