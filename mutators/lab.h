// What a strategy works with. `co_await lab.Run(input)` hands an input to the engine, and resumes with its trace.
#pragma once

#include <functional>
#include <unordered_set>

#include "mutators/archive.h"
#include "mutators/mutator.h"
#include "mutators/task.h"

namespace harnessgen {

// The engine's own mutation of `size` bytes, in place, to at most `capacity`. Returns the new size.
using EngineMutator = std::function<size_t(uint8_t* data, size_t size, size_t capacity)>;

struct Lab {
  Lab(const Model& model, uint64_t seed, EngineMutator engine)
      : model(model),
        random(seed),
        codec(model),
        mutator(codec, random),
        archive(model, random),
        engine(std::move(engine)),
        hints(model.sites.size()),
        feeders(model.sites.size(), UINT32_MAX) {}

  // `bytes` has to live until the await ends. The trace is valid until the next one.
  auto Run(const Bytes& bytes) {
    struct Execution : std::suspend_always {
      Lab& lab;
      void await_suspend(std::coroutine_handle<> strategy) { lab.waiting = strategy; }
      const Trace& await_resume() { return *lab.trace; }
    };
    input = &bytes;
    return Execution{{}, *this};
  }

  // A copy of an input to work from. The executions that follow may take as long as it did, and somewhat more.
  Bytes Start(const Entry& entry) {
    usual_steps = entry.steps;
    return entry.input;
  }

  const Model& model;
  Random random;
  Codec codec;
  Mutator mutator;
  Archive archive;
  EngineMutator engine;
  struct Hint {
    uint32_t field = 0;
    int32_t occurrence = 0;
  };
  std::vector<Hint> hints;                // For each site, the field that last moved its operands.
  std::vector<uint32_t> feeders;          // And the goal whose flip last brought it nearer.
  std::unordered_set<uint64_t> outlines;  // The structures from which a site has been pursued, as hashes.

  const Bytes* input = nullptr;
  const Trace* trace = nullptr;
  std::coroutine_handle<> waiting;
  uint64_t usual_steps = 0;
  // In this turn, moving an element moves the later ones alike, which keeps a sequence's order and its differences.
  bool drags = false;
};

}  // namespace harnessgen
