// Shared memory between a harness, its mutator and the harnessgen process that drives them, if there is one. What is
// in it outlives any of them crashing. Its pages cost nothing until they are used.
#pragma once

#include <atomic>
#include <string_view>

#include "mutators/codec.h"
#include "mutators/trace.h"

namespace harnessgen {

inline constexpr char kMailboxVariable[] = "HARNESSGEN_MAILBOX";  // Holds the descriptor.
inline constexpr char kTargetVariable[] = "HARNESSGEN_TARGET";    // Chooses among a binary's targets.

template <size_t kCapacity>
struct Slot {
  uint32_t size;
  uint8_t bytes[kCapacity];

  ByteView view() const { return {bytes, std::min<size_t>(size, kCapacity)}; }
  std::string_view text() const { return {reinterpret_cast<const char*>(bytes), view().size()}; }
  void Set(const void* data, size_t length) {
    size = std::min(length, kCapacity);
    if (size > 0) std::memcpy(bytes, data, size);
  }
  void Set(const auto& range) { Set(range.data(), range.size()); }
};

// What a call left behind, for tests to assert.
struct Aftermath {
  struct Object {
    uint64_t address;
    uint32_t offset, size;  // Its content in `memory`; only the start of a large one.
    bool freed;
  };
  static constexpr size_t kMaxObjects = 4096;

  Slot<1 << 16> results;
  Slot<256> text;  // What a returned char* points to, with its zero; empty if that is no short string.
  uint32_t count;
  Object objects[kMaxObjects];
  Slot<1 << 20> memory;
};

// The inputs worth storing, in the order that they were found. A search begins by running those that were kept.
class Journal {
 public:
  enum class Type : uint8_t { kKept, kFailed, kClosest, kMet };
  struct Record {
    Type type;
    Ending ending;
    uint32_t size;
    uint64_t key;         // kFailed: the cause. kClosest and kMet: the goal.
    uint64_t executions;  // When it was written.
  };

  void Append(Record record, ByteView input);  // Dropped if the journal is full.
  // Reads the record at `offset` and moves past it. False at the end.
  bool Read(size_t& offset, Record& record, ByteView& input) const;

 private:
  std::atomic<size_t> size_;
  uint8_t bytes_[256 << 20];
};

struct Mailbox {
  enum class Mode : uint8_t {
    kStandAlone,  // A fault is a crash, for the engine to report.
    kSearch,      // harnessgen drives: a fault goes into the journal, and the search carries on.
    kServe,       // No engine: run `request` each time that a byte arrives on `socket`.
  };
  enum class Stop : uint8_t { kRunning, kFinished, kStalled, kBudget, kAsked };

  // Set before the harness starts.
  Mode mode;
  bool confined, stop_when_stalled;
  int socket;
  uint64_t seed, max_executions;  // Zero executions means no limit.
  Slot<128> strategies;

  std::atomic<bool> stop_wanted;
  std::atomic<Stop> stop;
  std::atomic<uint64_t> executions, completed, rejected, unmet_branches;

  // The execution under way. Under AFL++ the harness answers only the input that equals `request`.
  uint64_t step_limit;
  bool observe;  // Fill in `aftermath`.
  std::atomic<bool> answered;
  Slot<kMaxInput> request;
  Trace trace;
  Aftermath aftermath;

  Slot<16 << 20> model, sites;  // From an AFL++ harness, for the mutator.
  Journal journal;
  Journal inbox;  // What other engines on the same target have kept. harnessgen writes it.

  // A new, zeroed one. `descriptor` is closed on exec.
  static Mailbox* Create(int& descriptor);
  // The one that kMailboxVariable names, or null.
  static Mailbox* Inherited();
  static void Release(Mailbox* mailbox);
};

}  // namespace harnessgen
