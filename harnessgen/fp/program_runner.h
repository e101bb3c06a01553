// Runs two finished programs on the same arguments, and says how their results differ.
#pragma once

#include <memory>

#include "harnessgen/fp/programs.h"
#include "harnessgen/runtime/fp/result.h"

namespace harnessgen::fp {

using Numbers = std::vector<double>;

// A float is written with all its digits, so that it is the same number to strtof and to strtod.
std::vector<std::string> Spell(const Numbers& numbers);

std::unique_ptr<Result> ResultOf(const Exit& exit);
// Two reals count as different only if half of their digits are.
Consequence Differ(const Exit& first, const Exit& second);
std::string Show(const Exit& exit);

class ProgramRunner {
 public:
  struct Case {
    std::vector<std::string> words;
    std::array<Exit, 2> exits;
    Consequence consequence = Consequence::kNone;
    bool from_rounding = false;
  };

  explicit ProgramRunner(const Programs& programs) : programs_(programs) {}

  Exit Run(int side, const std::vector<std::string>& words);
  // Here a smaller gap between two reals counts too, if it is well above the gaps on neighbouring inputs.
  Case Compare(const std::vector<std::string>& words);
  // Throws unless both programs started, and one of them ended by itself.
  void RequireRan(const Case& tried) const;
  // Whether the first program did as it does with no arguments, or only complained.
  bool Refused(const Case& tried);

 private:
  Noise NoiseAround(const std::vector<std::string>& words, size_t values);

  const Programs& programs_;
  ScratchFolder scratch_;
  std::optional<Seconds> limit_;  // It follows from how long the first run took.
};

}  // namespace harnessgen::fp
