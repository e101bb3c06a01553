// RUN: fp --build 'gcc -O2' --build 'gcc -O2 -fno-fast-math'
// OUTPUT: the two builds have identical machine code
int above(double a, double b, double c) { return a * b + c > 1; }
