#include "harnessgen/runtime/ct/settings.h"

#include <iomanip>
#include <sstream>

namespace harnessgen::ct {

std::string WriteSettings(const Settings& settings) {
  std::ostringstream out;
  out << (settings.leakage == Leakage::kCache) << '\n';
  for (const auto& [target, blocks] : settings.declassified_jumps) {
    for (const uint32_t block : blocks) out << "jump " << block << " 0 " << std::quoted(target) << '\n';
  }
  for (const auto& [place, line] : settings.lines) {
    out << "line " << place.first << ' ' << place.second << ' ' << std::quoted(line) << '\n';
  }
  return out.str();
}

Settings ReadSettings(const std::string& text) {
  std::istringstream in(text);
  bool cache = false;
  in >> cache;
  Settings settings{.leakage = cache ? Leakage::kCache : Leakage::kAddress};
  std::string kind, name;
  for (uint32_t block = 0, word = 0; in >> kind >> block >> word >> std::quoted(name);) {
    if (kind == "jump") {
      settings.declassified_jumps[name].insert(block);
    } else {
      settings.lines[{block, word}] = name;
    }
  }
  return settings;
}

}  // namespace harnessgen::ct
