// A target inside its harness. Each check's runtime defines RunCheck, in terms of the steps that this offers.
#pragma once

#include <optional>

#include "afl_glue/target.h"
#include "harnessgen/runtime/harnessgen_abi.h"
#include "harnessgen/runtime/state.h"

namespace harnessgen::runtime {

class Harness final : public Target {
 public:
  explicit Harness(const hg_target& target);

  // Resets the program's variables, decodes the input and runs the spec's assumptions and set-up. Returns the struct
  // of arguments. The same input gives the same addresses each time. `thorough` is as for State::Restore.
  uint8_t* SetUp(ByteView input, bool thorough = false);
  // Calls the target, and returns the struct of results.
  uint8_t* Call();
  void TearDown();
  // Makes those three use another build of the target. `layout` has its sizes and offsets, for the same inputs.
  void Use(const hg_target& build, Codec& layout);

  uint8_t* arguments() { return arguments_[0].bytes; }
  Codec& codec() { return codec_; }
  const hg_target& target() const { return target_; }
  Aftermath* aftermath() const { return aftermath_; }  // Null unless this execution is observed.

  const Model& model() const override { return model_; }
  std::string_view model_text() const override;
  std::string_view sites_text() const override;
  void ConfineTo(std::vector<std::string> folders) override { confinement_ = std::move(folders); }
  void Execute(const Request& request, Trace& trace, Aftermath* aftermath) override;
  void Expose(ByteView input, Trace& trace) override;
  bool worn_out() const override { return worn_out_; }

  // For the macros of harnessgen.h.
  bool sets_up() const { return teardown_step_ == 0; }
  bool TearsDown() { return ++teardowns_ == teardown_step_; }
  void Bind(std::string_view name, const void* value);

 private:
  struct alignas(64) Line {
    uint8_t bytes[64];
  };

  void RunOnce(const Request& request, Trace& trace);
  void Tidy(const Trace& trace);

  const hg_target& target_;
  Model model_;
  Codec codec_;
  const hg_target* build_ = &target_;
  Codec* layout_ = &codec_;
  std::optional<State> state_;
  std::optional<std::vector<std::string>> confinement_;
  std::vector<Line> arguments_, results_;
  ByteView input_;
  Aftermath* aftermath_ = nullptr;
  unsigned teardowns_ = 0, teardown_step_ = 0;
  uint64_t wear_ = 0;
  int first_descriptor_ = 0;
  bool worn_out_ = false;
};

// One execution of the check. It runs guarded, so it may end early, by Escape; an oracle ends it with Ending::kFault.
void RunCheck(Harness& harness, ByteView input);

}  // namespace harnessgen::runtime
