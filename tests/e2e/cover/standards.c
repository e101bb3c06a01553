// gcc takes C23 with no flag, so harnessgen has to as well.
// RUN: cover --budget 500x
// OUTPUT: \n4 of 4 branch outcomes
// THEN: cc harnessgen-out/tests/is_large_test.c -o test && ./test
constexpr int kLimit = 0b1111'0000;

bool is_large(const int* value) { return value != nullptr && *value > kLimit ? true : false; }
