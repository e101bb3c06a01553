// RUN: fp --budget 2000x
// OUTPUT: precision +optimization +fast-math +x87
// OUTPUT: overloaded +1 flip +1 flip +1 flip +1 flip
// OUTPUT: heavier +stable +stable +stable +stable
// OUTPUT: `left > right` agrees; closest: a tie
// OUTPUT: in hex +\w+ = -?0x1
// OUTPUT: right +build \d: in long double
// OUTPUT: add -ffp-contract=off to build 2
// OUTPUT: add -fno-reciprocal-math to build 2
// THEN: test "$(sh harnessgen-out/findings/*/show.sh | grep result | sort -u | wc -l)" = 2
int overloaded(double crates, double each, double pallet, double limit) {
  return (crates * each + pallet) / 9.81 > limit;  // EXPECT: fp/branch
}

int heavier(double left, double right) { return left > right; }
