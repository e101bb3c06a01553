// Turns what a call returned and wrote into C conditions.
#pragma once

#include "harnessgen/cover/suite.h"

namespace harnessgen::cover {

// Runs the test's input, and fills in how to make it and what to expect of it.
void Observe(const Spec& spec, campaign::Executor& executor, Test& test);

}  // namespace harnessgen::cover
