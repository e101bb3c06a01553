// The model of a target: all that the search knows of it. A harness carries its model as text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mutators/shape.h"

namespace harnessgen {

enum class Relation : uint8_t { kEqual, kNotEqual, kLess, kLessEqual, kGreater, kGreaterEqual, kSwitch };

// How to read the two operands of an event.
enum class Operands : uint8_t {
  kSigned,
  kUnsigned,
  kReal,  // The bits of doubles.
  kPointer,
  kFlag,   // Only the outcome is known.
  kBytes,  // strcmp and its kin: left is a signed distance, and right numbers a Comparison in the trace.
};

enum class Purpose : uint8_t {
  kBranch,      // Its outcomes are what coverage counts.
  kValue,       // A comparison whose result is used as a value.
  kAssumption,  // False rejects the input.
  kHazard,      // True is a fault: a zero divisor, an index out of bounds.
  kStep,        // A loop with no condition. It is only counted, to notice hangs.
  kFlip,        // True means that two builds decide the site before this one differently, and that it matters.
};

struct Case {
  Ordinal low = 0, high = 0;
};

// A place that reports events. Its outcomes are 0 for false and 1 for true; a switch has one for each case, in order
// of value, and then the default.
struct Site {
  Relation relation = Relation::kNotEqual;
  Operands operands = Operands::kFlag;
  Purpose purpose = Purpose::kBranch;
  bool loop = false;  // True goes round a loop again.
  std::vector<Case> cases;
  uint32_t first_goal = 0;  // A goal is one outcome of one site. NumberGoals sets this.

  uint32_t outcomes() const { return relation == Relation::kSwitch ? cases.size() + 1 : 2; }
};

// It follows each site that decides on a real, in a harness of two builds.
inline Site FlipSite() { return {Relation::kLess, Operands::kReal, Purpose::kFlip}; }

// Sites [begin, end) belong to a function that is `depth` calls away from the target.
struct Reach {
  uint32_t begin = 0, end = 0, depth = 0;
};

struct Model {
  std::vector<Shape> shapes;  // The first is a struct of the arguments.
  uint32_t results = 0;       // From this one on they are no input: it is a struct of what a call leaves behind.
  std::vector<Site> sites;    // Of the whole program.
  std::vector<Reach> reach;
  bool can_fault_unseen = true;  // It loops, follows pointers or calls out, so covering every goal proves little.

  // Constants from the source.
  std::vector<Ordinal> integers;
  std::vector<double> reals;
  std::vector<std::string> words;

  uint32_t goals() const { return sites.empty() ? 0 : sites.back().first_goal + sites.back().outcomes(); }
};

void NumberGoals(std::vector<Site>& sites);

// The sites are written apart from the rest, since all targets of a program share them.
std::string WriteSites(const std::vector<Site>& sites);
std::string WriteTarget(const Model& model);
// Throws std::runtime_error on text that those two did not write. `sites` may be empty.
Model ReadModel(std::string_view target, std::string_view sites);

// Text that is equal for two models if an input means the same to both.
std::string EncodingSignature(const Model& model);

}  // namespace harnessgen
