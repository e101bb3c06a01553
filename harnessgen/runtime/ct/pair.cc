#include "harnessgen/runtime/ct/pair.h"

#include "harnessgen/runtime/ct/heap.h"
#include "harnessgen/runtime/ct/recorder.h"
#include "harnessgen/runtime/ct/steering.h"
#include "harnessgen/runtime/ct/twin.h"
#include "harnessgen/runtime/guard.h"

namespace harnessgen::ct {
namespace {

// The trace's limit ends a loop in probed code, so this is only for one elsewhere.
constexpr int64_t kNanosecondsPerCall = 4'000'000'000;
constexpr size_t kMaxSteered = 64, kWordsToTearDown = 100'000;

uint64_t agreed;  // A hash of the public numbers that the spec has named in this call.

// The block that a crash interrupted has not written all its words, so only its header is kept.
Words UpToLastHeader(Words words) {
  size_t last = 0;
  for (size_t at = 0; at < words.size(); at += BlockAt(&words[at]).words) last = at + 1;
  return words.first(last);
}

}  // namespace

uint32_t Call::last_block() const {
  const Words all = began && !words.empty() ? words : set_up;
  uint32_t number = 0;
  for (size_t at = 0; at < all.size(); at += BlockAt(&all[at]).words) {
    if (BlockAt(&all[at]).transfer != Transfer::kModel) number = BlockAt(&all[at]).number;
  }
  return number;
}

PairRunner::PairRunner(runtime::Harness& harness, Leakage leakage, std::set<uint32_t> declassified_jumps)
    : harness_(harness), leakage_(leakage), declassified_jumps_(std::move(declassified_jumps)) {
  KeepHeap();
  if (const Member* marks = MarksOf(harness.model())) UseMarks(harness.arguments() + marks->offset);
}

void PairRunner::Run(int which, ByteView input, Call& call) {
  call = {};
  bool returned = false;
  agreed = 0;
  BeginSetUp(which, limit_);
  auto body = [&] {
    // A variable that points into the heap must not outlive it.
    harness_.SetUp(input, ResetHeap() || thorough_);
    if (which == 0) first_agreed_ = agreed;
    if (agreed != first_agreed_) runtime::Escape(Ending::kRejected, 0);
    // A second call that outlasts the first has long gone another way.
    call.set_up = BeginCall(which == 0 ? kMaxTraceWords : std::bit_ceil(first_.words.size() + kWordsToTearDown));
    call.began = true;
    if (!steered_.empty()) BeginSteering(steered_, first_.words);
    harness_.Call();
    call.words = RecordedTrace();
    returned = true;
    EndSteering();
    harness_.TearDown();
  };
  const auto [ending, cause] =
      runtime::Attempt(kNanosecondsPerCall, [](void* run) { (*static_cast<decltype(body)*>(run))(); }, &body);
  if (returned) return;
  EndSteering();
  (call.began ? call.words : call.set_up) = UpToLastHeader(RecordedTrace());
  call.ending = TraceIsFull() ? Ending::kSlow : ending;
  call.cause = TraceIsFull() ? 0 : cause;
}

const Call& PairRunner::First(ByteView input) {
  steered_.clear();
  Run(0, input, first_);
  return first_;
}

const std::vector<Found>& PairRunner::Second(ByteView input, bool steer) {
  steered_.clear();
  found_.clear();
  // Each round follows the first call past one more jump, and finds what differs up to the next.
  for (size_t known_to = 0; first_.valid();) {
    Run(1, input, second_);
    if (!second_.valid()) break;
    // Where a call was stopped says nothing of its secrets.
    const bool stopped = (first_.words.size() < second_.words.size() ? first_ : second_).ending == Ending::kSlow;
    const size_t most = stopped ? std::min(first_.words.size(), second_.words.size()) : SIZE_MAX;
    const auto cut = [&](Words words) { return words.first(std::min(words.size(), most)); };
    Compare(cut(first_.words), cut(second_.words), leakage_, differences_);
    const Block* diverged = nullptr;
    for (const Difference& difference : differences_) {
      const Block& block = BlockAt(&first_.words[difference.at]);
      if (difference.at < known_to) continue;
      const bool targets =
          difference.model < 0 && block.transfer == Transfer::kIndirect && difference.word + 2 >= block.words;
      if (difference.word == 0) diverged = &block;
      if ((difference.word == 0 || targets) && declassified_jumps_.contains(block.number)) continue;
      found_.push_back({{block.number, difference.word, difference.model},
                        difference.cache,
                        !steered_.empty() || difference.at >= ForcedFrom(),
                        difference.at});
    }
    if (!diverged || !diverged->jump || !(steer || declassified_jumps_.contains(diverged->number))) break;
    if (steered_.size() == kMaxSteered || std::ranges::count(steered_, diverged)) break;
    steered_.push_back(diverged);
    known_to = differences_.back().at + 1;
  }
  return found_;
}

bool PairRunner::InStep() const {
  return first_.ending == Ending::kReturned && second_.ending == Ending::kReturned &&
         std::ranges::equal(first_.words, second_.words);
}

std::vector<Found> PairRunner::Instabilities(const InputPair& pair, size_t rounds) {
  for (const Bytes& input : pair) {
    First(input);
    for (size_t round = 0; round < rounds; ++round) {
      if (!Second(input).empty()) return found_;
    }
  }
  return {};
}

Note PairRunner::NoteOf(Note::Kind kind, const Found& found) const {
  return {kind, found.point, found.cache, found.forced, ContextOf(first_.words, found.at)};
}

}  // namespace harnessgen::ct

extern "C" void hg_agree_on(const void* value, unsigned long size) {
  using namespace harnessgen;
  ct::agreed = Random(ct::agreed ^ LoadBits(static_cast<const uint8_t*>(value), std::min(size, 8UL))).Bits();
}
