// The jumps that a spec allows to depend on secrets.
#pragma once

#include "harnessgen/ct/subject.h"

namespace harnessgen::ct {

// The blocks that they end. Throws if the spec names a place that the program does not have.
std::set<uint32_t> DeclassifiedJumps(Subject& subject, const Program& program, const Spec& spec);

}  // namespace harnessgen::ct
