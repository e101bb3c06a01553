#include "harnessgen/runtime/ct/settings.h"

#include <iomanip>
#include <sstream>

namespace harnessgen::ct {

std::string WriteSettings(const Settings& settings) {
  std::ostringstream out;
  out << (settings.leakage == Leakage::kCache) << '\n';
  for (const auto& [target, model] : settings.models) {
    out << "model " << std::quoted(target) << ' ' << std::quoted(model) << '\n';
  }
  for (const auto& [target, blocks] : settings.declassified_jumps) {
    for (const uint32_t block : blocks) out << "jump " << std::quoted(target) << ' ' << block << '\n';
  }
  for (const auto& [place, line] : settings.lines) {
    out << "line " << std::quoted(line) << ' ' << place.first << ' ' << place.second << '\n';
  }
  return out.str();
}

Settings ReadSettings(const std::string& text) {
  std::istringstream in(text);
  bool cache = false;
  in >> cache;
  Settings settings{.leakage = cache ? Leakage::kCache : Leakage::kAddress};
  for (std::string kind, name; in >> kind >> std::quoted(name);) {
    uint32_t block = 0, word = 0;
    if (kind == "model") in >> std::quoted(settings.models[name]);
    if (kind == "jump" && in >> block) settings.declassified_jumps[name].insert(block);
    if (kind == "line" && in >> block >> word) settings.lines[{block, word}] = name;
  }
  return settings;
}

}  // namespace harnessgen::ct
