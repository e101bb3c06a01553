// The variables of the code under test that are no part of its result: those of other files and of functions, and
// those that have no shape. Their bytes can only be compared between two calls of one build.
#pragma once

#include <cstddef>

namespace harnessgen::fp {

void ForgetReadStatics();
// A hash of all variables but those that the last call's result has.
size_t HashUnreadStatics();

}  // namespace harnessgen::fp
