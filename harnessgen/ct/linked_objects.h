// The object files that went into a program, read from the map that lld wrote while linking it.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "harnessgen/toolchain/files.h"

namespace harnessgen::ct {

struct Symbol {
  std::string_view code;  // From the symbol to the end of its section, before relocation.
  uint64_t address = 0;   // 0 if the linker kept another copy.
};

struct LinkedObject {
  std::string name;  // Its path, or archive(member).
  bool member = false;
  std::string assembly;
  std::map<std::string, Symbol> symbols;
  std::list<std::string> sections;  // What the symbols' code points into.

  LinkedObject(std::string name, bool member) : name(std::move(name)), member(member) {}
  LinkedObject(LinkedObject&&) = default;
};

// Only the objects that carry their assembly.
std::vector<LinkedObject> ReadLinkedObjects(const fs::path& map);

}  // namespace harnessgen::ct
