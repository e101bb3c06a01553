// Makes the second input of a pair from the first, by changing secrets alone. So public parts are equal by
// construction, and the search steers one set of arguments, as it does for any other check.
#pragma once

#include <array>

#include "harnessgen/runtime/ct/client_requests.h"
#include "mutators/codec.h"
#include "mutators/random.h"

namespace harnessgen::ct {

// A harness that runs alone gets a further argument, which gives an input no twins while it is zero. Otherwise every
// seed of a leaking target would crash, and an engine would refuse to start.
void AddSwitch(Model& model);
const Member* SwitchOf(const Model& model);

// A target that marks bytes as undefined, as for memcheck, gets a further argument that supplies their secret values.
void AddMarks(Model& model);
const Member* MarksOf(const Model& model);

// libFuzzer hooks memcmp, and would take longer to study the difference than a call takes.
bool Differ(ByteView first, ByteView second);

class Twins {
 public:
  explicit Twins(const Model& model) : codec_(model), marks_(MarksOf(model)) {}

  // Prepares for twins of `input`, and returns an equal input that stays valid until the next call.
  ByteView Of(ByteView input);
  bool has_secrets() const { return layout_->scalars > 0 || !layout_->lengths.empty(); }
  bool only_marks() const { return marks_ && layout_->scalars == kMarkBytes && layout_->lengths.empty(); }
  void Make(Random& random, Bytes& twin);

  // Where assumptions reject most secrets, those of an earlier valid input are the best guess. Lend offers the current
  // input's, and Borrow makes a twin from such an offer if there is one.
  void Lend();
  bool Borrow(Bytes& twin);
  // A twin with the secrets of another input, if that is laid out alike and they are others.
  bool Graft(ByteView donor, Bytes& twin) const;
  // A twin in which secret bytes that were equal still are.
  void MakeAlike(Random& random, Bytes& twin) const;

 private:
  // Secret scalars of one width that lie side by side.
  struct Run {
    uint32_t begin, count, width;
  };
  // Where the secrets are in any input that has this size, and these bytes where its structure is chosen.
  struct Layout {
    size_t size = SIZE_MAX;
    std::vector<std::pair<uint32_t, uint8_t>> structure;
    std::vector<Run> runs;
    std::vector<uint32_t> lengths;  // Fields.
    uint32_t scalars = 0;
    Bytes lent;

    bool Fits(ByteView input) const;
  };

  void Survey(Layout& layout) const;
  void ChangeOne(Random& random, Bytes& twin) const;
  void ChangeLength(Random& random, Bytes& twin);

  Codec codec_;
  Sample sample_;
  ByteView input_;
  std::array<Layout, 512> layouts_;  // Listing an input's fields would cost more than most calls do.
  Layout* layout_ = nullptr;
  bool marks_, borrows_ = false;
};

}  // namespace harnessgen::ct
