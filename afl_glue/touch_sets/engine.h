// What differs between the engines. Each has a library that defines these.
#pragma once

#include <string>
#include <string_view>

namespace harnessgen::touch {

void PrepareEngine(const std::string& longest_input, int* argc, char*** argv);
// Whether the engine made the input up to warm the process, and would not report its crash.
bool IsWarmUp(std::string_view input);
void ShowCoverage(std::string_view counters);

}  // namespace harnessgen::touch
