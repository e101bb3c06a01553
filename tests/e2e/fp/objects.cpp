// Templates and their statics stay apart in the two builds, and what C++ objects hold is part of the result.
// RUN: fp --pair precision -f beyond -f crossing -f inside --budget 2000x -- -std=c++17
// THEN: for script in harnessgen-out/findings/*/show.sh; do test "$(sh "$script" | grep -v : | sort | uniq -u)" || exit; done
#include <optional>

template <int kParts>
bool beyond_part(double amount, double total) {
  static const double part = 1.0 / kParts;
  return amount > part * total;  // EXPECT: fp/branch
}

bool beyond(float amount, float total) { return beyond_part<7>(amount, total); }

std::optional<double> crossing(double slope, double offset) {
  if (slope * offset > 5) return std::nullopt;  // EXPECT: fp/branch
  return slope;
}

struct Point {
  double x, y;
  constexpr bool within(double radius) const {
    return x * x + y * y < radius * radius;  // EXPECT: fp/branch
  }
};

bool inside(const Point& point, double radius) { return point.within(radius); }
