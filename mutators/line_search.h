// Finds where along one variable a condition changes. It is AVM's pattern move, sped up with secants: a linear
// condition takes three executions, however far away its root is. Reals move both by value and in ULPs.
#pragma once

#include <optional>

#include "mutators/random.h"
#include "mutators/route.h"
#include "mutators/shape.h"

namespace harnessgen {

class LineSearch {
 public:
  enum class Verdict : uint8_t {
    kIrrelevant,  // The variable does not move the operands.
    kBlocked,     // A move loses the way to the site before it can meet the aim.
    kRelevant,
  };

  LineSearch(const Shape& shape, Operands operands, Ordinal start, const Reading& reading, Random& random);

  std::optional<Ordinal> Ask();  // Empty once the aim is met, or at a local optimum.
  // True if that value is the best so far.
  bool Tell(const Reading& reading);

  Verdict verdict() const {
    return wall_ || (!other_ && blocked_) ? Verdict::kBlocked : other_ ? Verdict::kRelevant : Verdict::kIrrelevant;
  }

 private:
  struct Point {
    Ordinal at = 0;
    double residual = 0;
  };

  std::optional<Ordinal> NextProbe();
  std::optional<Ordinal> NextMove();
  Ordinal Secant(const Point& from, const Point& other, bool by_value) const;

  const Shape& shape_;
  Random& random_;
  Reading reading_;  // At best_.
  Point best_;
  std::optional<Point> other_;    // A second point with another residual, which gives the slope.
  std::optional<Point> beyond_;   // The nearest point on the far side of the root.
  std::optional<Ordinal> limit_;  // The nearest point towards the root that was lost, or no better.
  std::optional<Ordinal> guess_;
  Ordinal asked_ = 0, stride_ = 0;
  int level_ = 0, side_ = 0, direction_;
  int moves_ = 0, failures_ = 0;
  bool by_value_, slow_ = false, blocked_ = false, wall_ = false;
};

}  // namespace harnessgen
