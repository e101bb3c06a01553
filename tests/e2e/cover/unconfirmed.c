// A crash that cannot be confirmed fails the run, even where the target has no test and was not named.
// RUN: cover --budget 100x
// ERROR: the program that would confirm that does not build
#ifndef __HARNESSGEN__
#error This file builds only with probes.
#endif

int always_fails(int x) { return *(volatile int*)16 + x; }

int works(int x) { return x; }
