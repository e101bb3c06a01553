#include "harnessgen/toolchain/sources.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen {
namespace {

using Words = std::vector<std::string>;

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool IsCxx(const fs::path& file) {
  return IsOneOf(file.extension().string(), {".cc", ".cpp", ".cxx", ".c++", ".C", ".CPP", ".hpp", ".hh"});
}
bool IsC(const fs::path& file) { return IsOneOf(file.extension().string(), {".c", ".h", ".i"}); }
bool IsAssembly(const fs::path& file) { return IsOneOf(file.extension().string(), {".s", ".S"}); }
bool IsBinary(const fs::path& file) { return IsOneOf(file.extension().string(), {".o", ".a", ".lo"}); }
bool IsShared(const std::string& file) { return file.ends_with(".so") || file.contains(".so."); }

constexpr std::array<std::string_view, 6> kPathFlags = {"-I",         "-isystem", "-iquote",
                                                        "-idirafter", "-include", "-imacros"};

// With the content of each @FILE in its place, and with a precompiled header included as text.
Words Spelled(const Words& command, const fs::path& folder) {
  Words words;
  for (size_t i = 0; i < command.size(); ++i) {
    const bool passed_on = command[i] == "-Xclang" && i + 3 < command.size();
    if (command[i].starts_with('@')) {
      words = words + ShellSplit(ReadFile(folder / command[i].substr(1)));
    } else if (passed_on && IsOneOf(command[i + 1], {"-include", "-include-pch"})) {
      if (command[i + 1] == "-include") words = words + Words{"-include", command[i + 3]};
      i += 3;
    } else if (command[i] == "-include-pch") {
      ++i;
    } else {
      words.push_back(command[i]);
    }
  }
  return words;
}

// The flags of one entry of a compilation database, with their paths made absolute.
Words FlagsOf(const nlohmann::json& entry, const fs::path& folder) {
  const Words words = Spelled(
      entry.contains("arguments") ? entry.at("arguments").get<Words>() : ShellSplit(entry.at("command")), folder);
  Words flags;
  for (size_t i = 1; i < words.size(); ++i) {
    const auto* const path_flag =
        std::ranges::find_if(kPathFlags, [&](std::string_view flag) { return words[i].starts_with(flag); });
    if (path_flag != kPathFlags.end()) {
      const std::string path =
          words[i] == *path_flag && i + 1 < words.size() ? words[++i] : words[i].substr(path_flag->size());
      // A file to include may be one that is found on the search path.
      const bool searched = path_flag >= &kPathFlags[4] && !fs::exists(folder / path);
      flags = flags + Words{std::string(*path_flag), searched ? path : (folder / path).lexically_normal().string()};
    } else if (IsOneOf(words[i], {"-o", "-MF", "-MT", "-MQ", "-x"})) {
      ++i;
    } else if (IsOneOf(words[i], {"-D", "-U"}) && i + 1 < words.size()) {
      flags.push_back(words[i] + words[i + 1]);
      ++i;
    } else if (i + 1 < words.size() && IsOneOf(words[i], {"--param", "-target", "-isysroot", "--sysroot", "-mllvm",
                                                          "-Xclang", "-Xassembler", "-Xpreprocessor"})) {
      flags = flags + Words{words[i], words[i + 1]};
      ++i;
    } else if (words[i].starts_with('-') && words[i] != "-c" && words[i] != "--" && !words[i].starts_with("-M") &&
               !words[i].starts_with("-Werror")) {
      flags.push_back(words[i]);
    }
  }
  return flags;
}

// A file that is built twice, as for a static and a shared library, keeps its first entry.
std::vector<Source> ReadDatabase(const fs::path& database) {
  const fs::path file = fs::is_directory(database) ? database / "compile_commands.json" : database;
  std::vector<Source> sources;
  std::set<fs::path> seen;
  try {
    for (const nlohmann::json& entry : nlohmann::json::parse(ReadFile(file))) {
      const fs::path folder = fs::absolute(file.parent_path() / entry.at("directory").get<std::string>());
      const fs::path source = fs::weakly_canonical(folder / entry.at("file").get<std::string>());
      const bool precompiles =
          source.stem().extension().string().starts_with(".h") && source.filename().string().starts_with("cmake_pch.");
      if (!precompiles && seen.insert(source).second) sources.push_back({source, FlagsOf(entry, folder)});
    }
  } catch (const nlohmann::json::exception& error) {
    throw Error("{} is no compilation database: {}", file.string(), error.what());
  }
  return sources;
}

// Moves what is for the linker into `inputs`, and returns the rest.
Words SortFlags(const Words& flags, Inputs& inputs) {
  Words compiler;
  for (size_t i = 0; i < flags.size(); ++i) {
    const std::string& flag = flags[i];
    const bool links = flag.starts_with("-l") || flag.starts_with("-L") || flag.starts_with("-Wl,") ||
                       IsOneOf(flag, {"-Xlinker", "-rdynamic"}) ||
                       (!flag.starts_with('-') && (IsBinary(flag) || IsShared(flag)));
    Words& list = links ? inputs.linker : compiler;
    list.push_back(flag);
    const bool has_value = IsOneOf(flag, {"-l", "-L", "-Xlinker", "-D", "-U"}) || std::ranges::count(kPathFlags, flag);
    if (has_value && i + 1 < flags.size()) list.push_back(flags[++i]);
  }
  return compiler;
}

// A harness runs in a folder of its own, so it has to be told where the user's shared libraries are.
Words SearchPaths(const Words& linker) {
  Words flags;
  for (size_t i = 0; i < linker.size(); ++i) {
    const fs::path folder = i > 0 && linker[i - 1] == "-L"                       ? fs::path(linker[i])
                            : linker[i].starts_with("-L")                        ? fs::path(linker[i].substr(2))
                            : !linker[i].starts_with('-') && IsShared(linker[i]) ? fs::absolute(linker[i]).parent_path()
                                                                                 : fs::path();
    if (!folder.empty()) flags = flags + Words{"-Xlinker", "-rpath=" + fs::absolute(folder).string()};
  }
  return flags;
}

}  // namespace

bool Inputs::has_cxx() const { return std::ranges::any_of(sources, &Source::is_cxx); }

Inputs SortInputs(const Words& files, const Words& flags, const fs::path& database) {
  Inputs inputs;
  const Words compiler = SortFlags(flags, inputs);
  const std::vector<Source> known = database.empty() ? std::vector<Source>() : ReadDatabase(database);
  std::vector<Source> wanted;
  for (const std::string& file : files) {
    if (!fs::is_regular_file(file)) throw Error("{}: no such file", file);
    const auto same = [&](const Source& other) {
      return fs::weakly_canonical(other.file) == fs::weakly_canonical(file);
    };
    const auto entry = std::ranges::find_if(known, same);
    if (std::ranges::none_of(wanted, same)) wanted.push_back({file, entry == known.end() ? Words() : entry->flags});
  }
  std::set<fs::path> named;
  for (const std::string& file : files) named.insert(fs::weakly_canonical(file));
  for (Source source : known) {
    source.need = files.empty() ? Source::Need::kListed : Source::Need::kForLinking;
    if (!named.contains(source.file) && fs::exists(source.file)) wanted.push_back(source);
  }
  for (Source& source : wanted) {
    source.flags = source.flags + compiler;
    source.is_cxx = IsCxx(source.file);
    // One list of flags serves both languages.
    std::erase_if(source.flags, [&](const std::string& flag) {
      return flag.starts_with("-std=") && (flag.contains("++")) != source.is_cxx;
    });
    if (source.is_cxx || IsC(source.file)) {
      inputs.sources.push_back(source);
    } else if (IsAssembly(source.file)) {
      inputs.assembly.push_back(source);
    } else if (IsBinary(source.file)) {
      inputs.binaries.push_back(source.file);
    } else if (IsShared(source.file)) {
      inputs.linker.push_back(fs::absolute(source.file));
    } else if (source.need == Source::Need::kNamed) {
      throw Error("{} is no C, C++ or assembly source, object or library", source.file.string());
    }
  }
  if (inputs.sources.empty()) throw Error("no C or C++ source was given");
  inputs.linker = inputs.linker + SearchPaths(inputs.linker);
  return inputs;
}

Words WithoutForcedIncludes(const Words& flags) {
  Words kept;
  for (size_t i = 0; i < flags.size(); ++i) {
    if (IsOneOf(flags[i], {"-include", "-imacros"})) {
      ++i;
    } else {
      kept.push_back(flags[i]);
    }
  }
  return kept;
}

Words AnnotationFlags() { return {"-D__HARNESSGEN__", "-isystem", Resource("include"), "-include", "austin.h"}; }

}  // namespace harnessgen
