// Makes the two calls of a pair, and says where they differ.
#pragma once

#include <set>

#include "harnessgen/runtime/ct/ledger.h"
#include "harnessgen/runtime/harness.h"

namespace harnessgen::ct {

// Effort is counted in words of trace, so that no outcome depends on the machine. A call costs so many besides its own.
inline constexpr size_t kWordsPerCall = 300;

struct Call {
  Words set_up, words;  // They last until the same call of the next pair.
  bool began = false;   // The set-up ran to its end.
  Ending ending = Ending::kReturned;
  uint64_t cause = 0;

  // The number of the block at which it stopped.
  uint32_t last_block() const;
  bool valid() const { return began && ending != Ending::kRejected; }
  bool completed() const { return ending == Ending::kReturned || ending == Ending::kExited; }
  bool broke() const { return ending == Ending::kFault || ending == Ending::kGuess || ending == Ending::kSlow; }
};

struct Found {
  Point point;
  bool cache = false, forced = false;
  uint32_t at = 0;  // In the first call's trace.
};

class PairRunner {
 public:
  PairRunner(runtime::Harness& harness, Leakage leakage, std::set<uint32_t> declassified_jumps);

  // A call is stopped once it has recorded so many words.
  void Limit(size_t words) { limit_ = words; }
  // Restore all of the program's variables before each call, and not only those that have changed before.
  void BeThorough(bool thorough) { thorough_ = thorough; }

  const Call& First(ByteView input);
  // Empty if the set-up rejects the input. With `steer`, it looks past every jump that differs.
  const std::vector<Found>& Second(ByteView input, bool steer = false);
  const Call& first() const { return first_; }
  const Call& second() const { return second_; }

  // Whether both calls returned, with the same trace.
  bool InStep() const;

  // Where two calls with the same input differ.
  std::vector<Found> Instabilities(const InputPair& pair, size_t rounds);
  Note NoteOf(Note::Kind kind, const Found& found) const;

 private:
  void Run(int which, ByteView input, Call& call);

  runtime::Harness& harness_;
  Leakage leakage_;
  std::set<uint32_t> declassified_jumps_;
  size_t limit_ = 0;
  uint64_t first_agreed_ = 0;
  bool thorough_ = false;
  Call first_, second_;
  std::vector<const Block*> steered_;
  std::vector<Difference> differences_;
  std::vector<Found> found_;
};

// Minimises the ledger's suspects, looks for further leaks behind them, and notes each as a Note::Kind::kLeak.
void Examine(const Model& model, PairRunner& runner, const Ledger& ledger);

}  // namespace harnessgen::ct
