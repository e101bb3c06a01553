// What harnessgen tells a harness beyond its model. It is linked in as text, at the symbol `harnessgen_ct_settings`.
#pragma once

#include <map>
#include <set>
#include <string>

#include "harnessgen/runtime/ct/probes.h"

namespace harnessgen::ct {

struct Settings {
  Leakage leakage = Leakage::kAddress;
  std::map<std::string, std::string> models;  // For each target. The glue was compiled too early to have all of it.
  std::map<std::string, std::set<uint32_t>> declassified_jumps;  // For each target, the blocks that they end.
  std::map<std::pair<uint32_t, uint32_t>, std::string> lines;    // FILE:LINE of a block's word, if it runs alone.
};

std::string WriteSettings(const Settings& settings);
Settings ReadSettings(const std::string& text);

}  // namespace harnessgen::ct
