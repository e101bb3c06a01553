// Makes the second input of a pair from the first, by changing secrets alone. So public parts are equal by
// construction, and the search steers one set of arguments, as it does for any other check.
#pragma once

#include <array>

#include "mutators/codec.h"
#include "mutators/random.h"

namespace harnessgen::ct {

// Whether the length of the pointer in this field is secret.
bool HasSecretLength(const Model& model, const Sample& sample, uint32_t field);

class Twins {
 public:
  explicit Twins(const Model& model) : codec_(model) {}

  // Prepares for twins of `input`, and returns an equal input that stays valid until the next call.
  ByteView Of(ByteView input);
  bool has_secrets() const { return layout_->scalars > 0 || !layout_->lengths.empty(); }
  void Make(Random& random, Bytes& twin);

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
  };

  void Survey(Layout& layout) const;
  void ChangeOne(Random& random, Bytes& twin) const;
  void ChangeLength(Random& random, Bytes& twin);

  Codec codec_;
  Sample sample_;
  ByteView input_;
  std::array<Layout, 512> layouts_;  // Listing an input's fields would cost more than most calls do.
  const Layout* layout_ = nullptr;
};

}  // namespace harnessgen::ct
