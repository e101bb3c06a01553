/* Whether a term that is too small to raise a sum can still lower it. -O3 alone rounds as -O0 does, and harnessgen
   finds no case; fast math cancels the term unseen.

     harnessgen fp serialized_sum.c -f lowers_sum --pair fast-math

     cc -O0 serialized_sum.c -o plain && cc -O3 -ffast-math serialized_sum.c -o fast
     harnessgen fp plain fast --start 1.0,1.0 */
#include <stdlib.h>

int lowers_sum(float sum, float term) {
  for (int round = 0; round < 64; ++round) {
    const float raised = sum + term;
    if (raised == sum) break;
    term *= 0.5f;
  }
  const float restored = (sum + term) - term;
  return restored < sum;
}

int main(int argc, char** argv) { return argc == 3 ? lowers_sum(atof(argv[1]), atof(argv[2])) : 64; }
