// A test that never ends under the system's compiler is left out.
// RUN: cover --budget 300x
// OUTPUT: 1 test was left out
// THEN: cc harnessgen-out/tests/wait_for_test.c -o test && ./test
int wait_for(int x) {
  if (x != 5) return 0;
#ifndef __clang__
  for (;;) continue;
#endif
  return 1;
}
