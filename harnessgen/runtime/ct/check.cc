// ct's execution: a call with the input, calls with twins of it, and a comparison of their traces.
#include <cstdio>
#include <unordered_map>
#include <unordered_set>

#include "harnessgen/runtime/arguments.h"
#include "harnessgen/runtime/ct/feedback.h"
#include "harnessgen/runtime/ct/pair.h"
#include "harnessgen/runtime/ct/recorder.h"
#include "harnessgen/runtime/ct/settings.h"
#include "harnessgen/runtime/ct/twin.h"
#include "harnessgen/runtime/guard.h"

extern "C" const char harnessgen_ct_settings[];

namespace harnessgen::ct {
namespace {

using runtime::Escape;
using runtime::execution;

Settings& OwnSettings() {
  static auto* const settings = new Settings(ReadSettings(harnessgen_ct_settings));
  return *settings;
}

// It is opened before the process is confined.
const char* const ledger_path = std::getenv(kLedgerVariable);
Ledger* const ledger = new Ledger(ledger_path ? ledger_path : "");

uint64_t KeyOf(const Found& found) {
  const auto [block, word, model] = found.point;
  return uint64_t{block} << 36 | uint64_t{word} << 10 | (model + 1) << 1 | found.forced;
}

void Count(std::atomic<uint64_t>& counter, uint64_t more = 1) { counter.fetch_add(more, std::memory_order_relaxed); }

std::string Hex(ByteView bytes) {
  std::string text;
  for (const uint8_t byte : bytes) text += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  return text;
}

class Check {
 public:
  explicit Check(runtime::Harness& harness) : harness_(harness) { runtime::Arguments::Get().FixStarts(); }

  void Run(ByteView raw) {
    if (examines_) return ExamineLedger();
    if (!runtime::Armed()) return Expose(raw);
    verdict_.clear();
    const ByteView input = twins_.Of(raw);
    // Until a call has ended, nothing says how long they take.
    const size_t limit = completed_ ? 2 * std::bit_ceil<size_t>(execution.steps_left) : kMaxTraceWords;
    runner_.Limit(limit);
    const Call first = runner_.First(input);
    const bool news = Observe(first);
    execution.steps_left -= static_cast<int64_t>(first.set_up.size() + first.words.size());
    if (first.ending == Ending::kFault || first.ending == Ending::kGuess) NoteCrash(first, input);
    if (first.ending == Ending::kRejected && !completed_ && rejecters_.insert(first.last_block()).second) {
      ledger_.Add({.kind = Note::Kind::kRejected, .point = {first.last_block()}});
    }
    if (first.ending == Ending::kSlow && limit >= Search::kLongSteps) Count(ledger_.counts().too_long);
    if (first.valid() && first.ending != Ending::kShort && (first.ending != Ending::kSlow || news)) {
      TryTwins(input, first, news || !completed_);
    }
    if (first.completed() && !std::exchange(completed_, true)) ledger_.counts().completed = true;
    if (alone_) Warn();
    // Every goal is met once the verdict is known and no branch is left to reach.
    if (leaks_ && mailbox_ && mailbox_->unmet_branches == 0) mailbox_->stop_when_stalled = true;
    if (first.ending != Ending::kReturned) Escape(first.ending, first.cause);
  }

 private:
  // No search has run the pair of a replay, so nothing has yet counted it or looked for code that runs unobserved.
  void ExamineLedger() {
    runner_.Limit(kMaxTraceWords);
    for (const auto& [note, pair] : ledger_.Notes()) {
      if (note.kind != Note::Kind::kSaved) continue;
      Count(ledger_.counts().pairs, std::ranges::all_of(pair, [&](const Bytes& input) {
              twins_.Of(input);
              Observe(runner_.First(input));
              return runner_.first().completed();
            }));
    }
    Examine(harness_.model(), runner_, ledger_);
  }

  bool Observe(const Call& call) {
    return feedback_.Read(call, twins_.only_marks() ? MarkedFrom() : 0, *execution.trace);
  }

  // An input that goes somewhere new may be the only one that ever does, so it gets all its twins at once. Alone, the
  // harness takes them from the input's hash, so that the file of a crash is enough to repeat it.
  void TryTwins(ByteView input, const Call& first, bool all) {
    if (!twins_.has_secrets() || (twins_.only_marks() && MarkedFrom() == SIZE_MAX)) return;
    if (switch_ && harness_.arguments()[switch_->offset] == 0) return;
    if (first.words.empty()) return;  // The probes saw nothing that could differ.
    ledger_.counts().varied.store(true, std::memory_order_relaxed);
    const size_t most = std::clamp<size_t>(1'000'000 / (first.words.size() + 1), 4, 64);
    const uint64_t hash =
        alone_ ? std::hash<std::string_view>()({reinterpret_cast<const char*>(input.data()), input.size()}) : 0;
    // A twin costs less than a new input, but only new inputs explore. So they get more as news grows rare.
    quiet_ = all ? 0 : quiet_ + first.words.size() + kWordsPerCall;
    uint64_t pairs = 0;
    for (size_t left = all ? most : std::min<size_t>(1 + quiet_ / kQuietPerTwin, kUsualTwins); left > 0; --left) {
      ++turn_;
      Random random(alone_ ? hash + turn_ % most : turn_);
      twins_.Make(random, twin_);
      const bool differed = Compare(input);
      if (!runner_.second().valid() && !alone_ && twins_.Borrow(twin_)) Compare(input);
      if ((all || turn_ % 64 == 0) && runner_.InStep())
        feedback_.NoteSecretOperands(first.words, runner_.second().words);
      pairs += first.completed() && runner_.second().valid() && Differ(input, twin_);
      if (unwitnessed_ && !alone_) SeekWitness(input, *std::exchange(unwitnessed_, std::nullopt), random);
      if (differed && !all) break;  // More twins would mostly show the same leaks again.
    }
    twins_.Lend();
    Count(ledger_.counts().pairs, pairs);
  }

  // Returns whether the calls differed.
  bool Compare(ByteView input) {
    const std::vector<Found>& found = runner_.Second(twin_);
    unwitnessed_.reset();
    if (found.empty()) return false;
    for (const Found& one : found) {
      if (one.forced && !known_.contains(KeyOf({one.point}))) unwitnessed_ = KeyOf(one);
    }
    if (!std::ranges::all_of(found, [&](const Found& one) { return known_.contains(KeyOf(one)); })) {
      LookAgain({Bytes(input.begin(), input.end()), twin_});
    }
    return true;
  }

  // The last twin differed only once it was made to agree on what is declassified, so it may be no witness. Likelier to
  // agree by themselves are the secrets of an earlier input that came this far, and ones that keep bytes equal.
  void SeekWitness(ByteView input, uint64_t key, Random& random) {
    Bytes& donor = donors_[key];
    if (twins_.Graft(donor, twin_)) Compare(input);
    donor.assign(input.begin(), input.end());
    twins_.MakeAlike(random, twin_);
    Compare(input);
  }

  // The difference may have come from a variable that was not restored, or from chance.
  void LookAgain(const InputPair& pair) {
    runner_.BeThorough(true);
    const std::vector<Found> unstable = runner_.Instabilities(pair, alone_ ? 8 : 1);
    if (!unstable.empty() && known_.insert(KeyOf(unstable.front())).second) {
      ledger_.Add(runner_.NoteOf(Note::Kind::kUnstable, unstable.front()), pair[0], pair[1]);
    }
    runner_.First(pair[0]);
    const std::vector<Found>& found = runner_.Second(pair[1]);
    runner_.BeThorough(false);
    if (!unstable.empty() || found.empty()) return;
    if (alone_) Convict(found.front(), pair);
    if (std::ranges::count_if(found, [&](const Found& one) { return known_.insert(KeyOf(one)).second; }) == 0) return;
    ledger_.Add(runner_.NoteOf(Note::Kind::kSuspect, found.front()), pair[0], pair[1]);
    Count(ledger_.counts().suspects);
    leaks_ |= !std::ranges::all_of(found, &Found::forced);
  }

  void NoteCrash(const Call& call, ByteView input) {
    if (ledger_.counts().crashed++ > 0) return;
    ledger_.Add({.kind = Note::Kind::kCrash, .point = {call.last_block()}}, input);
  }

  std::string LineOf(const Point& point) const {
    const auto line = settings_.lines.find({point.block, point.model < 0 ? point.word : 0});
    return line != settings_.lines.end() ? line->second : harness_.target().name;
  }

  // The engine's adapter runs a faulting input again without a guard, which leads to Expose.
  [[noreturn]] void Convict(const Found& found, const InputPair& pair) {
    const std::string what = found.point.model >= 0 ? "the time of a library call"
                             : found.point.word     ? "an address or an operand"
                                                    : "a jump";
    verdict_ = "ASSERTION FAILED: a secret decides " + what + " at " + LineOf(found.point) + "\n  input 1  " +
               Hex(pair[0]) + "\n  input 2  " + Hex(pair[1]) + "\n";
    Escape(Ending::kFault, KeyOf(found));
  }

  void Expose(ByteView input) {
    if (!verdict_.empty()) {
      std::fputs(verdict_.c_str(), stderr);
      std::abort();
    }
    BeginSetUp(0, kMaxTraceWords);
    harness_.SetUp(input, true);
    harness_.Call();
  }

  // With nobody to read the ledger, the harness says itself what keeps it from seeing leaks.
  void Warn() {
    if (warned_bytes_ == ledger_.counts().note_bytes) return;
    warned_bytes_ = ledger_.counts().note_bytes;
    const std::vector<NotedPair> notes = ledger_.Notes();
    for (; warned_ < notes.size(); ++warned_) {
      const Note& note = notes[warned_].note;
      if (note.kind == Note::Kind::kCrash || note.kind == Note::Kind::kRejected) continue;
      std::fprintf(stderr, "harnessgen: %s: %s, so leaks may go unnoticed\n", LineOf(note.point).c_str(),
                   note.kind == Note::Kind::kUnstable ? "two identical calls differ" : "code runs unobserved");
    }
  }

  static constexpr size_t kUsualTwins = 8, kQuietPerTwin = 2'000'000;

  runtime::Harness& harness_;
  Settings& settings_ = OwnSettings();
  const bool alone_ = !ledger_path, examines_ = std::getenv(kExamineVariable);
  Mailbox* const mailbox_ = alone_ ? nullptr : Mailbox::Inherited();
  const Ledger& ledger_ = *ledger;
  PairRunner runner_{harness_, settings_.leakage, settings_.declassified_jumps[harness_.target().name]};
  Feedback feedback_{harness_.model(), ledger_};
  Twins twins_{harness_.model()};
  const Member* const switch_ = SwitchOf(harness_.model());
  Bytes twin_;
  std::unordered_set<uint64_t> known_, rejecters_;
  std::optional<uint64_t> unwitnessed_;
  std::unordered_map<uint64_t, Bytes> donors_;
  uint64_t turn_ = 0, quiet_ = 0, warned_ = 0, warned_bytes_ = 0;
  bool completed_ = false, leaks_ = false;
  std::string verdict_;
};

}  // namespace
}  // namespace harnessgen::ct

extern "C" const char* hg_final_model(const char* target) {
  return harnessgen::ct::OwnSettings().models[target].c_str();
}

void harnessgen::runtime::RunCheck(Harness& harness, ByteView input) {
  static auto* const check = new ct::Check(harness);
  check->Run(input);
}
