// What a harness tells harnessgen, in a file that both map. It outlives the harness, and any number of them may add
// to it at once.
#pragma once

#include <atomic>
#include <string>

#include "harnessgen/runtime/ct/difference.h"
#include "harnessgen/runtime/ct/minimize.h"

namespace harnessgen::ct {

// They name the ledger to a harness, and ask it to examine the suspects there in place of searching.
inline constexpr char kLedgerVariable[] = "HARNESSGEN_CT_LEDGER", kExamineVariable[] = "HARNESSGEN_CT_EXAMINE";

// One word of one block, wherever it comes in a trace.
struct Point {
  uint32_t block = 0, word = 0;
  int32_t model = -1;

  auto operator<=>(const Point&) const = default;
};

struct Note {
  enum class Kind : uint8_t {
    kSuspect,     // The search saw the calls differ here.
    kSaved,       // The pair of an earlier finding.
    kLeak,        // Likewise, with a minimised pair.
    kUnstable,    // Two identical calls differ here.
    kUnobserved,  // The block goes to `address`, where there are no probes.
    kUnknown,     // It holds an instruction that is not understood.
    kFormat,      // It calls printf or its kin with a format that is not.
    kCrash,       // In this block, or in what it calls.
    kRejected,    // It ends in an assumption that failed, before any input was valid.
  };

  Kind kind = Kind::kSuspect;
  Point point;
  bool cache = false;
  bool forced = false;  // The second call had been steered, or given declassified values, by then.
  Context context;
  uint64_t address = 0;
  std::array<char, 64> name{};  // Of `address`, if it is in a shared library.
};

struct NotedPair {
  Note note;
  InputPair pair;
};

// What has been seen of a block.
enum Reached : uint8_t {
  kFellThrough = 1,
  kJumped = 2,
  kTestsSecret = 4,  // A secret has changed the operands of its jump.
  kInWholeCall = 8,
  kInBrokenCall = 16,  // One that crashed or was stopped.
  kBrokeHere = 32,
};

class Ledger {
 public:
  static constexpr size_t kMaxBlocks = size_t{1} << 24, kNoteBytes = size_t{1} << 28;

  struct Counts {
    std::atomic<uint64_t> pairs, crashed, too_long, suspects, note_bytes;
    std::atomic<bool> completed;  // Some call ran to its end.
    std::atomic<bool> varied;     // Some input had a secret.
    std::atomic<bool> examined;   // Each suspect has become a leak, or has been cleared.
  };

  // Makes the file if it is not there. With an empty path, nobody else sees the ledger.
  explicit Ledger(const std::string& path);
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;
  ~Ledger();

  Counts& counts() const { return page_->counts; }
  std::atomic<uint8_t>& reached(uint32_t block) const { return page_->reached[block]; }
  void Add(const Note& note, ByteView first = {}, ByteView second = {}) const;
  std::vector<NotedPair> Notes() const;

 private:
  struct Page {
    Counts counts;
    std::atomic<uint8_t> reached[kMaxBlocks];
    alignas(8) uint8_t notes[kNoteBytes];
  };

  Page* page_;
};

}  // namespace harnessgen::ct
