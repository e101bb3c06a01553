// What one execution tells the search. It is plain data, since under AFL++ it crosses from one process to another.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "mutators/model.h"

namespace harnessgen {

// One evaluation of a site.
struct Event {
  uint32_t site = 0;
  uint32_t outcome = 0;
  uint64_t left = 0, right = 0;
};

// The beginnings of two strings or buffers that were compared.
struct Comparison {
  static constexpr uint32_t kMaxLength = 64;
  uint8_t length[2];
  uint8_t text[2][kMaxLength];
};

enum class Ending : uint8_t {
  kReturned,
  kExited,
  kRejected,  // An assumption does not hold.
  kFault,     // A crash, or whatever else the check's oracle looks for.
  kShort,     // It went past an object whose extent is a guess.
  kGuess,     // It crashed on something else that the harness made up.
  kSlow,      // It was stopped at its limit of steps or time.
};

struct Trace {
  static constexpr uint32_t kMaxGoals = 1 << 20, kMaxEvents = 1 << 16, kMaxComparisons = 64;
  // A goal's first kMaxRepeats events are kept, while the trace has fewer than kUsualEvents; its very first always is.
  static constexpr uint32_t kMaxRepeats = 48, kUsualEvents = 2048;

  static constexpr uint32_t kAsideWords = 128;

  Ending ending;
  uint64_t cause;           // Equal for two faults, or two slow executions, at the same place.
  uint32_t object, needed;  // kShort: which of the sample's objects, and the bytes that it needs.
  int32_t status;           // kExited: the exit status.
  uint64_t steps;           // A measure of cost that is the same in every run.
  bool out_of_time;         // kSlow: it was the clock that stopped it.
  bool threw;               // kReturned: with an exception, so there is no result.
  bool has_aside;           // The bits of `aside` stand for the outcomes of the calls that made handles.
  uint32_t size, compared;
  uint64_t aside[kAsideWords];
  Comparison comparisons[kMaxComparisons];
  Event log[kMaxEvents];
  uint32_t hits[kMaxGoals];

  std::span<const Event> events() const { return {log, size}; }
  bool completed() const { return ending == Ending::kReturned || ending == Ending::kExited; }

  void Add(uint32_t goal, const Event& event) {
    const uint32_t earlier = hits[goal]++;
    if (earlier >= kMaxRepeats) return;
    if (size < (earlier == 0 ? kMaxEvents : kUsualEvents)) {
      log[size++] = event;
    } else if (earlier == 0) {
      hits[goal] = 0;  // Clear finds the goals through the log.
    }
  }

  void Clear(const Model& model) {
    for (const Event& event : events()) hits[model.sites[event.site].first_goal + event.outcome] = 0;
    ending = Ending::kReturned;
    threw = false;
    if (std::exchange(has_aside, false)) std::ranges::fill(aside, 0);
    cause = steps = size = compared = status = 0;
  }
};

}  // namespace harnessgen
