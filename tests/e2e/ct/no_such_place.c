// RUN: ct --budget 100x
// ERROR: no_such_place.c:7.*"smaple" names no function
#include "harnessgen.h"

int sample(int key) { return key; }

HG_SPEC(int, sample, int key) { HG_DECLASSIFY_BRANCH("smaple"); }
