// Methods and constructors are targets, and an exception is a result.
// RUN: fp --pair precision --budget 500x -- -std=c++17
// OUTPUT: it throws std::domain_error: steep
// THEN: for script in harnessgen-out/findings/*/show.sh; do test "$(sh "$script" 2>&1 | grep -v '^g.*:$' | sort | uniq -u)" || exit; done
#include <stdexcept>

struct Vector {
  double x, y;
  int mode = 1;
  bool acute(const Vector& other) const {
    return x * other.x + y * other.y > 0;  // EXPECT: fp/branch
  }
  bool acute(double slope) const {
    if (mode != 0) return false;
    return x + y * slope > 0;  // EXPECT: fp/branch
  }
};

struct Load {
  Load(double volts, double amps) : heavy(volts * amps > 60) {}  // EXPECT: fp/branch
  bool heavy;
};

class Shape {
 public:
  virtual ~Shape() = default;
  void Grow(double by) { radius_ += by; }
  bool Holds(double x, double y) const {
    return x * x + y * y < radius_;  // EXPECT: fp/branch
  }
  void Grow(int count, ...) { radius_ += count; }

 private:
  double radius_ = 1;
};

void check(double a, double b) {
  if (a * b > 3) throw 1;  // EXPECT: fp/branch
}

void reject(double a, double b) {
  if (a * b > 3) throw std::domain_error("steep");  // EXPECT: fp/branch
  throw std::range_error("steep");
}
