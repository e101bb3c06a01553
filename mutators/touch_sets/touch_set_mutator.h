// Chooses which files to touch before a rebuild. It starts where the build's declared rules and its traced graph are
// predicted to disagree, packs files whose effects cannot hide each other into one set, and narrows down on surprises.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace harnessgen {

// Positions in the list of candidates, in rising order.
using TouchSet = std::vector<uint32_t>;

// Every byte string is a touch set: each four bytes choose one of `candidates` files, and a shorter rest is ignored.
TouchSet DecodeTouchSet(std::string_view bytes, size_t candidates);
std::string EncodeTouchSet(const TouchSet& set);

class TouchSetMutator {
 public:
  // What a touch of one file is predicted to do. Recipes are numbers.
  struct Candidate {
    std::vector<uint32_t> reruns;
    std::vector<uint32_t> suspects;  // Recipes that should rerun and will not, or the reverse.
    bool unpredictable = false;      // Only a rebuild for it alone can tell.
    bool unused = false;             // The build never mentions it, so it is only tried in bulk.
  };

  struct Feedback {
    bool surprising = false;
    std::vector<uint32_t> mispredicted;  // The recipes at fault, where they are known.
  };

  enum class Effort {
    kUsual,       // The suspects, one sweep over the rest, and a few files alone as a test of the predictions.
    kThorough,    // After that, every file alone.
    kExhaustive,  // Every file alone, with no regard to predictions.
  };

  TouchSetMutator(std::vector<Candidate> candidates, Effort effort, uint64_t seed);

  // Keeps only the planned sets whose position is `ours`. Mutators that are made alike then share one's work.
  void KeepShard(const std::function<bool(size_t)>& ours);
  // Tries a file after all, if it was left to another shard.
  void Borrow(uint32_t file);
  // Tries a file alone, whatever was planned. The plan stays that of the other shards.
  void Insist(uint32_t file);

  // Empty when there is nothing left to try.
  std::optional<TouchSet> Ask();
  void Tell(const TouchSet& set, const Feedback& feedback);

  // For engines, which go on without end: `set` with a file added, dropped or replaced.
  TouchSet Vary(TouchSet set);

  // How many sets must still be tried before the result can be trusted.
  size_t owed() const { return owed_.size(); }

 private:
  void PackSuspects();
  void OweAlone(uint32_t file);

  std::vector<Candidate> candidates_;
  std::mt19937_64 random_;
  std::deque<TouchSet> owed_, spare_;
  std::vector<bool> alone_;      // It has been, or will be, tried by itself.
  std::vector<bool> elsewhere_;  // It is in a set of another shard.
};

}  // namespace harnessgen
