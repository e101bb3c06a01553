// AUSTIN's two programs. Each takes its arguments and returns its exit status.
#pragma once

#include <string>
#include <vector>

namespace harnessgen::cover::austin {

int Austin(std::vector<std::string> arguments);
int TestRunner(std::vector<std::string> arguments);

}  // namespace harnessgen::cover::austin
