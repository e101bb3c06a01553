// Probes cause no flip, and values that merely differ are none.
// RUN: fp --pair optimization --budget 20000x
// OUTPUT: `w1 \* h1 > w2 \* h2` agrees; closest: a tie
// OUTPUT: `a != a` agrees
// OUTPUT: `b \* 3 > 1` was not reached
int roomier(float w1, float h1, float w2, float h2) { return w1 * h1 > w2 * h2; }

double cancels(double a, double b, double c) { return a != a ? b * 3 > 1 : (a * b - c) * 1e12; }
