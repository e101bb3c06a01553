#include "harnessgen/ct/linked_objects.h"

#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>

#include <sstream>

#include "harnessgen/ct/compile.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::ct {
namespace {

using Addresses = std::map<std::string, uint64_t>;

// The files in the order in which the map first names them, each with its symbols.
struct LinkMap {
  std::vector<std::string> files;
  std::map<std::string, Addresses> symbols;
};

LinkMap ReadMap(const fs::path& file) {
  LinkMap map;
  std::istringstream lines(ReadFile(file));
  std::string line;
  std::getline(lines, line);
  const size_t input_column = line.find(" In ") + 1, symbol_column = line.find(" Symbol") + 1;
  Addresses* current = nullptr;
  while (std::getline(lines, line)) {
    if (line.size() <= symbol_column) continue;
    if (line[input_column - 8] != ' ') {
      current = nullptr;
    } else if (line[input_column] != ' ') {
      const std::string name = line.substr(input_column, line.rfind(":(") - input_column);
      if (!map.symbols.contains(name)) map.files.push_back(name);
      current = &map.symbols[name];
    } else if (current) {
      current->emplace(line.substr(symbol_column), std::stoull(line, nullptr, 16));
    }
  }
  return map;
}

template <typename T>
T Get(llvm::Expected<T> expected, const std::string& file) {
  if (!expected) throw Error("cannot read {}: {}", file, llvm::toString(expected.takeError()));
  return std::move(*expected);
}

void AddObject(const llvm::object::Binary& binary, LinkedObject linked, const Addresses& addresses,
               std::vector<LinkedObject>& objects) {
  const auto* object = llvm::dyn_cast<llvm::object::ObjectFile>(&binary);
  if (!object) return;
  for (const llvm::object::SectionRef& section : object->sections()) {
    if (std::string_view(Get(section.getName(), linked.name)) != kAssemblySection) continue;
    linked.assembly = ReadAssemblySection(Get(section.getContents(), linked.name));
  }
  if (linked.assembly.empty()) return;

  std::map<llvm::object::SectionRef, std::multimap<uint64_t, std::string>> starts;
  bool exports = false;
  for (const llvm::object::SymbolRef& symbol : object->symbols()) {
    const std::string name = Get(symbol.getName(), linked.name).str();
    const auto section = Get(symbol.getSection(), linked.name);
    if (section == object->section_end() || name.empty()) continue;
    if (const auto kept = addresses.find(name); kept != addresses.end()) {
      exports |= Get(symbol.getFlags(), linked.name) & llvm::object::SymbolRef::SF_Global;
      linked.symbols[name].address = kept->second;
    }
    if (section->isText()) starts[*section].emplace(Get(symbol.getValue(), linked.name), name);
  }
  if (linked.member && !exports) return;  // Another member of the same name was linked.
  for (const auto& [section, symbols] : starts) {
    const std::string_view code = linked.sections.emplace_back(Get(section.getContents(), linked.name));
    for (const auto& [start, name] : symbols) linked.symbols[name].code = code.substr(start);
  }
  objects.push_back(std::move(linked));
}

}  // namespace

std::vector<LinkedObject> ReadLinkedObjects(const fs::path& file) {
  const LinkMap map = ReadMap(file);
  std::vector<LinkedObject> objects;
  std::set<std::string> opened;
  for (const std::string& name : map.files) {
    const std::string path = fs::exists(name) ? name : name.substr(0, name.rfind('('));
    if (!fs::exists(path) || !opened.insert(path).second) continue;
    const auto binary = Get(llvm::object::createBinary(path), path);
    const auto* archive = llvm::dyn_cast<llvm::object::Archive>(binary.getBinary());
    if (!archive) {
      AddObject(*binary.getBinary(), {path, false}, map.symbols.at(name), objects);
      continue;
    }
    llvm::Error failure = llvm::Error::success();
    for (const llvm::object::Archive::Child& child : archive->children(failure)) {
      const auto member = map.symbols.find(fmt::format("{}({})", path, Get(child.getName(), path).str()));
      if (member == map.symbols.end()) continue;
      AddObject(*Get(child.getAsBinary(), path), {member->first, true}, member->second, objects);
    }
    if (failure) throw Error("cannot read {}: {}", path, llvm::toString(std::move(failure)));
  }
  return objects;
}

}  // namespace harnessgen::ct
