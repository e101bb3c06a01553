// Chooses the targets, and finds what each of them can reach.
#pragma once

#include "harnessgen/spec/spec.h"

namespace harnessgen {

// The specs have no models yet.
std::vector<Spec> ChooseTargets(const Program& program, CallGraph& graph, const std::vector<std::string>& names,
                                const Policy& policy);

}  // namespace harnessgen
