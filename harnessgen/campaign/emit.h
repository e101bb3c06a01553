// Stand-alone harnesses, which run with no harnessgen process.
#pragma once

#include "harnessgen/campaign/harness.h"

namespace harnessgen::campaign {

// Writes FOLDER/corpus and FOLDER/dictionary.
void WriteSeedsAndDictionary(const Spec& spec, const fs::path& folder);

// Writes into `folder` the target's binary for each engine, AFL++'s mutator, seeds and a dictionary. Returns the
// commands that run them, to be printed.
std::string Emit(Linking linking, const Spec& spec, const fs::path& folder);

}  // namespace harnessgen::campaign
