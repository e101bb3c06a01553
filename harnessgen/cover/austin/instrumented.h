// austin_instrumented.c: a whole harness as one file, which any C compiler builds with no flags.
#pragma once

#include "harnessgen/cover/subject.h"

namespace harnessgen::cover::austin {

// `job` is kept in the program that is linked from it, where JobOf finds it.
std::string InstrumentedSource(const Subject& subject, const std::string& job);
std::optional<std::string> JobOf(const fs::path& program);

}  // namespace harnessgen::cover::austin
