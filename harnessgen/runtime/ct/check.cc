// ct's execution: a call with the input, a call with a twin of it, and a comparison of their traces.
#include <cstdio>
#include <sstream>
#include <unordered_set>

#include "harnessgen/runtime/arguments.h"
#include "harnessgen/runtime/ct/feedback.h"
#include "harnessgen/runtime/ct/pair.h"
#include "harnessgen/runtime/ct/recorder.h"
#include "harnessgen/runtime/ct/twin.h"
#include "harnessgen/runtime/guard.h"

// Generated: the leakage model on one line, then for each target its name and the jumps that its spec declassifies.
extern "C" const char harnessgen_ct_settings[];

namespace harnessgen::ct {
namespace {

using runtime::Escape;
using runtime::execution;

PairRunner MakeRunner(runtime::Harness& harness) {
  std::istringstream settings(harnessgen_ct_settings);
  std::string leakage, line;
  std::getline(settings, leakage);
  std::set<uint32_t> jumps;
  while (std::getline(settings, line)) {
    if (line != harness.target().name || !std::getline(settings, line)) continue;
    std::istringstream numbers(line);
    for (uint32_t block = 0; numbers >> block;) jumps.insert(block);
  }
  return {harness, leakage == "cache" ? Leakage::kCache : Leakage::kAddress, jumps};
}

uint64_t KeyOf(const Found& found) {
  return uint64_t{found.place.block} << 36 | uint64_t{found.place.word} << 10 | (found.place.model + 1) << 1 |
         found.forced;
}

void Count(std::atomic<uint64_t>& counter) { counter.fetch_add(1, std::memory_order_relaxed); }

class Check {
 public:
  explicit Check(runtime::Harness& harness) : harness_(harness), runner_(MakeRunner(harness)) {
    runtime::Arguments::Get().FixStarts();
  }

  void Run(ByteView raw) {
    if (examines_) return Examine(harness_.model(), runner_, ledger_);
    if (!verdict_.empty() && !runtime::Armed()) {
      std::fprintf(stderr, "%s", verdict_.c_str());
      std::abort();
    }
    const ByteView input = twins_.Of(raw);
    // Until a call has ended, nothing says how long they take.
    const size_t limit = completed_ ? std::bit_ceil<size_t>(std::min<int64_t>(execution.steps_left, kMaxTraceWords)) * 2
                                    : kMaxTraceWords;
    runner_.Limit(limit);
    const Call first = runner_.First(input);
    bool news = feedback_.Read(first.set_up, Feedback::Part::kSetUp, *execution.trace);
    news |= feedback_.Read(first.words,
                           first.ending == Ending::kReturned ? Feedback::Part::kCall : Feedback::Part::kBrokenCall,
                           *execution.trace);
    execution.steps_left -= static_cast<int64_t>(first.set_up.size() + first.words.size());
    if (first.ending == Ending::kFault || first.ending == Ending::kGuess) NoteCrash(first, input);
    if (first.ending == Ending::kSlow && limit >= Search::kLongSteps) Count(ledger_.counts().too_long);
    if (first.began && first.ending != Ending::kShort && (first.ending != Ending::kSlow || news)) {
      TryTwins(input, first, news || !completed_);
    }
    completed_ |= first.completed();
    if (first.ending != Ending::kReturned) Escape(first.ending, first.cause);
  }

 private:
  // An input that goes somewhere new may be the only one that ever does, so it gets all its twins at once. Alone, the
  // harness takes them from the input's hash, so that the file of a crash is enough to repeat it.
  void TryTwins(ByteView input, const Call& first, bool all) {
    if (!twins_.has_secrets()) return;
    const bool marks = runner_.has_marks();
    if (!ledger_.counts().varied && (!marks || MarkedAny())) ledger_.counts().varied = true;
    const size_t count = std::clamp<size_t>(1'000'000 / (first.words.size() + 1), 4, 64);
    const uint64_t hash =
        alone_ ? std::hash<std::string_view>()({reinterpret_cast<const char*>(input.data()), input.size()}) : 0;
    for (size_t left = all ? count : 1; left > 0; --left) {
      ++turn_;
      Random random(alone_ ? hash + turn_ % count : turn_);
      twins_.Make(random, twin_);
      const std::vector<Found>& found = runner_.Second(twin_);
      if (first.completed() && runner_.second().began) Count(ledger_.counts().pairs);
      if (std::ranges::all_of(found, [&](const Found& one) { return known_.contains(KeyOf(one)); })) continue;
      LookAgain({Bytes(input.begin(), input.end()), twin_});
    }
  }

  // The difference may have come from a variable that was not restored, or from chance.
  void LookAgain(const InputPair& pair) {
    runner_.BeThorough(true);
    const std::vector<Found> unstable = runner_.Instabilities(pair, alone_ ? 8 : 1);
    if (!unstable.empty() && known_.insert(KeyOf(unstable.front())).second) {
      ledger_.Add(runner_.NoteOf(Note::Kind::kUnstable, unstable.front()), pair[0], pair[1]);
      if (alone_) std::fputs("harnessgen: two identical calls differ, so leaks may go unnoticed\n", stderr);
    }
    runner_.First(pair[0]);
    const std::vector<Found>& found = runner_.Second(pair[1]);
    runner_.BeThorough(false);
    if (!unstable.empty() || found.empty()) return;
    if (alone_) Crash(found.front(), pair);
    const auto fresh = std::ranges::count_if(found, [&](const Found& one) { return known_.insert(KeyOf(one)).second; });
    if (fresh == 0) return;
    ledger_.Add(runner_.NoteOf(Note::Kind::kSuspect, found.front()), pair[0], pair[1]);
    Count(ledger_.counts().suspects);
  }

  // The engine's adapter runs a faulting input again without a guard, and Run then aborts.
  [[noreturn]] void Crash(const Found& found, const InputPair& pair) {
    std::ostringstream text;
    text << "ASSERTION FAILED: a secret decides " << (found.place.word ? "an address or operand" : "a jump")
         << " in block " << found.place.block << " of " << harness_.target().name << ", at 0x" << std::hex
         << BlockAt(&runner_.first().words[found.at]).code << '\n';
    for (const Bytes& input : pair) {
      text << "  input ";
      for (const uint8_t byte : input) text << byte / 16 << byte % 16;
      text << '\n';
    }
    verdict_ = text.str();
    Escape(Ending::kFault, KeyOf(found));
  }

  void NoteCrash(const Call& call, ByteView input) {
    verdict_.clear();
    if (ledger_.counts().crashed++ > 0) return;
    const Words words = call.began ? call.words : call.set_up;
    ledger_.Add({.kind = Note::Kind::kCrash, .place = {words.empty() ? 0 : BlockAt(&words.back()).number}}, input);
  }

  runtime::Harness& harness_;
  const char* const ledger_path_ = std::getenv(kLedgerVariable);
  const bool alone_ = !ledger_path_, examines_ = std::getenv(kExamineVariable);
  Ledger ledger_{alone_ ? "" : ledger_path_};
  PairRunner runner_;
  Feedback feedback_{harness_.model(), ledger_};
  Twins twins_{harness_.model()};
  Bytes twin_;
  std::unordered_set<uint64_t> known_;
  uint64_t turn_ = 0;
  bool completed_ = false;
  std::string verdict_;
};

}  // namespace
}  // namespace harnessgen::ct

void harnessgen::runtime::RunCheck(Harness& harness, ByteView input) {
  static auto* const check = new ct::Check(harness);
  check->Run(input);
}
