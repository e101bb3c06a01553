// Chooses the targets, and finds what each of them can reach.
#pragma once

#include "harnessgen/spec/spec.h"

namespace harnessgen {

struct Choice {
  Spec spec;  // With no model yet.
  bool named = false;
  std::vector<uint32_t> depths;  // For each function of its reach, how many calls away it is.
};

std::vector<Choice> ChooseTargets(const Program& program, const std::vector<std::string>& names, const Policy& policy);

}  // namespace harnessgen
