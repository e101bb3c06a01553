// A flip that needs a signed overflow comes last, and a caller that only passes a flip on is no finding of its own.
// RUN: fp --pair precision --budget 2000x
// OUTPUT: (?s)`a \* b > 3` flips.*through +relay.*`a \* b > 5` flips.*caution +found only after a signed integer overflow
// THEN: test "$(grep -c '"rule"' harnessgen-out/report.json)" = 2
int wrapped(int n, double a, double b) {
  volatile int next = n + 1;
  return next < n && a * b > 5;  // EXPECT: fp/branch
}

int direct(double a, double b) {
  return a * b > 3;  // EXPECT: fp/branch
}

int relay(double a, double b) { return 10 + direct(a, b); }
