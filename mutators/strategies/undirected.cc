// The strategies that pursue no one goal, and rely on the archive to keep what is new.
#include "mutators/strategies/strategy.h"

namespace harnessgen {
namespace {

constexpr int kMutationsPerEntry = 12;

// Gives the mutator some of the operands of an execution, as constants to try.
void RememberOperands(Lab& lab, const Trace& trace) {
  for (int i = 0; i < 4 && trace.size > 0; ++i) {
    const Event& event = trace.log[trace.size - 1 - lab.random.Below(lab.random.Below(trace.size) + 1)];
    const Site& site = lab.model.sites[event.site];
    if (site.relation == Relation::kSwitch && !site.cases.empty()) {
      lab.mutator.values().Remember(static_cast<long double>(lab.random.Pick(site.cases).low));
    } else if (site.operands <= Operands::kReal) {
      lab.mutator.values().Remember(OperandValue(site.operands, lab.random.OneIn(4) ? event.left : event.right));
    } else if (site.operands == Operands::kBytes && event.right < trace.compared) {
      const Comparison& comparison = trace.comparisons[event.right];
      const bool side = !lab.random.OneIn(4);
      lab.mutator.RememberWord({comparison.text[side], comparison.length[side]});
    }
  }
}

}  // namespace

Task<bool> TypedMutation(Lab& lab, Turn /*turn*/) {
  Sample sample, donor;
  Bytes input;
  lab.codec.Parse(lab.archive.PickEntry().input, sample);
  for (;;) {
    std::swap(sample, donor);
    const Entry& entry = lab.archive.PickEntry();
    lab.usual_steps = entry.steps;
    lab.codec.Parse(entry.input, sample);
    for (int i = 0; i < kMutationsPerEntry; ++i) {
      if (i == 0 && lab.random.OneIn(2)) {
        lab.mutator.Generate(input);
      } else {
        lab.mutator.Mutate(sample, donor, input);
      }
      const Trace& trace = co_await lab.Run(input);
      if (i == 1) RememberOperands(lab, trace);
    }
  }
}

Task<bool> RandomSearch(Lab& lab, Turn /*turn*/) {
  for (Bytes input;;) {
    lab.mutator.Generate(input, true);
    co_await lab.Run(input);
  }
}

Task<bool> EngineMutation(Lab& lab, Turn /*turn*/) {
  constexpr size_t kGrowth = 64;
  for (;;) {
    Bytes input = lab.codec.Parse(lab.Start(lab.archive.PickEntry())).bytes;
    for (int depth = 0; depth < 4; ++depth) {
      const size_t size = input.size();
      input.resize(size + kGrowth);
      input.resize(lab.engine(input.data(), size, input.size()));
      co_await lab.Run(input);
    }
  }
}

}  // namespace harnessgen
