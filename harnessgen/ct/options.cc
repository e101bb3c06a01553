#include "harnessgen/ct/options.h"

#include <re2/re2.h>

#include <ranges>

#include <sstream>

#include "harnessgen/toolchain/error.h"

namespace harnessgen::ct {
namespace {

bool IsLevel(const std::string& flag) { return flag.starts_with("-O"); }

// Each once, by the name that has its version if there is one.
std::vector<Build> InstalledCompilers() {
  std::set<std::string> names;
  std::istringstream path(getenv("PATH") ? getenv("PATH") : "");
  for (std::string folder; std::getline(path, folder, ':');) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
      static const RE2 kCompiler(R"((gcc|clang)(-\d+)?)");
      if (RE2::FullMatch(entry.path().filename().string(), kCompiler)) names.insert(entry.path().filename());
    }
  }
  std::vector<Build> builds;
  std::set<fs::path> seen;
  for (const std::string& name : std::views::reverse(names)) {
    const std::optional<fs::path> program = FindProgram(name);
    if (!program) continue;
    const fs::path real = fs::canonical(*program);
    const bool launcher = real.filename().string().ends_with("cache");  // ccache stands behind every name.
    if (seen.insert(launcher ? *program : real).second) builds.insert(builds.begin(), {{name}});
  }
  if (builds.empty()) throw Error("--matrix finds neither gcc nor clang on PATH");
  return builds;
}

}  // namespace

std::vector<std::string> Build::level() const {
  const auto last = std::find_if(flags.rbegin(), flags.rend(), IsLevel);
  return last == flags.rend() ? std::vector<std::string>() : std::vector{*last};
}

std::vector<std::string> Build::other_flags() const {
  std::vector<std::string> others = flags;
  std::erase_if(others, IsLevel);
  return others;
}

Build ParseBuild(const std::string& text) {
  const std::vector<std::string> words = ShellSplit(text);
  const auto flags = std::ranges::find_if(words, [](const std::string& word) { return word.starts_with('-'); });
  if (flags == words.begin()) throw Error("--build '{}' names no compiler, as --build 'gcc -O2' does", text);
  if (!FindProgram(words[0])) throw Error("cannot build with '{}': there is no program {}", text, words[0]);
  return {{words.begin(), flags}, {flags, words.end()}};
}

std::vector<Build> BuildsOf(const Options& options, const Inputs& inputs) {
  auto builds = std::ranges::to<std::vector>(std::views::transform(options.builds, ParseBuild));
  if (builds.empty() && !options.matrix) {
    const char* named = getenv("CC");
    Build& usual = builds.emplace_back(ParseBuild(named && *named ? named : "cc"));
    const auto has_level = [](const Source& source) { return std::ranges::any_of(source.flags, IsLevel); };
    if (std::ranges::none_of(inputs.sources, has_level) && std::ranges::none_of(usual.flags, IsLevel)) {
      usual.flags.emplace_back("-O2");
    }
  }
  if (!options.matrix) return builds;
  std::vector<Build> grid;
  for (const Build& build : builds.empty() ? InstalledCompilers() : builds) {
    for (const char* level : kMatrixLevels)
      grid.emplace_back(Build{build.compiler, build.other_flags()}).flags.emplace_back(level);
  }
  return grid;
}

}  // namespace harnessgen::ct
