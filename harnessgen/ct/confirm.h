// Confirms leaks on the untouched machine code. It runs the first input twice and the second twice, each in a fresh
// fork under ptrace, and reads at a breakpoint what the suspect instruction is about to do.
#pragma once

#include "harnessgen/ct/untouched_code.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen::ct {

struct Suspect {
  Spot spot;
  Channel channel = Channel::kBranch;
  int32_t model = -1;         // The library function that it calls, if the leak is in there.
  uint32_t from = 0, to = 0;  // Which of its runs to watch.
};

struct Evidence {
  enum class Verdict : uint8_t { kSame, kDiffers, kUnstable, kLost };

  Verdict verdict = Verdict::kSame;
  uint32_t visit = 0;               // The first at which the calls differ, from 0.
  std::array<std::string, 2> seen;  // What the instruction did then, in each call.
};

// `program` runs the untouched executable so that it forks for each of the four calls. `marks` are the secret bytes
// of each input for what the code marks as undefined, or empty.
std::vector<Evidence> Confirm(UntouchedCode& code, const ProbedProgram& probed, Invocation program,
                              const std::array<std::string, 2>& marks, const std::vector<Suspect>& suspects);

}  // namespace harnessgen::ct
