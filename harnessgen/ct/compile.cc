#include "harnessgen/ct/compile.h"

#include <re2/re2.h>
#include <unistd.h>

#include "harnessgen/ct/self_contained.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::ct {
namespace {

using CommandLine = std::vector<std::string>;

constexpr std::string_view kHeader = "# harnessgen assembly, format 1\n";

// The compiler, and those of its options that match or that do not.
CommandLine Select(const CommandLine& command, const RE2& pattern, bool matching) {
  CommandLine selected;
  bool options = false;
  for (size_t at = 0; at < command.size(); ++at) {
    options |= command[at].starts_with('-');  // Before them may stand `ccache gcc`.
    const bool keep = !options || RE2::FullMatch(command[at], pattern) == matching;
    if (keep) selected.push_back(command[at]);
    if (!TakesValue(command[at])) continue;
    ++at;
    if (at < command.size() && keep) selected.push_back(command[at]);
  }
  return selected;
}

// The last option that matches, or nothing.
std::string Last(const CommandLine& command, const RE2& pattern) {
  const auto found = std::find_if(command.rbegin(), command.rend(),
                                  [&](const std::string& word) { return RE2::FullMatch(word, pattern); });
  return found == command.rend() ? "" : *found;
}

Exit RunWith(CommandLine command, const CommandLine& more) {
  command.insert(command.end(), more.begin(), more.end());
  return Run({.arguments = command, .environment = {{kCarryingVariable, "1"}}});
}

}  // namespace

StandIn::StandIn(const fs::path& product, std::string_view kind) : path_(product) {
  path_.replace_extension(fmt::format(".harnessgen{}{}", getpid(), kind));
  if (fs::is_other(product) || fs::is_symlink(product) ||
      access(fs::absolute(product).parent_path().c_str(), W_OK) != 0)
    path_ = elsewhere_.emplace().path() / path_.filename();
}

StandIn::~StandIn() {
  std::error_code ignored;
  fs::remove(path_, ignored);
}

bool IsSource(const fs::path& file) {
  static const RE2 kSource(R"(\.(c|i|cc|cp|cpp|cxx|c\+\+|C|CPP|ii|s|S|sx))");
  return RE2::FullMatch(file.extension().string(), kSource);
}

bool TakesValue(std::string_view option) {
  static const RE2 kSeparate(
      "-([oxIDULlBTuz]|M[FTQJ]|X(assembler|linker|preprocessor|clang)|mllvm|target|arch|aux-info|-param|-sysroot|"
      "i(nclude|nclude-pch|macros|system|quote|dirafter|sysroot|prefix|withprefix))");
  return RE2::FullMatch(std::string(option), kSeparate);
}

std::string WithoutDebugInformation(std::string_view assembly) {
  std::string kept;
  bool debug = false;
  while (!assembly.empty()) {
    const std::string_view line = assembly.substr(0, std::min(assembly.find('\n'), assembly.size() - 1) + 1);
    assembly.remove_prefix(line.size());
    const std::string_view text = line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
    const auto is = [&](std::string_view directive) {
      return text.starts_with(directive) && text.size() > directive.size() && std::isspace(text[directive.size()]);
    };
    if (is(".section") || is(".pushsection") || is(".text") || is(".data") || is(".bss")) {
      debug = text.contains(".debug_");
    }
    if (!debug && !is(".loc") && !is(".file")) kept += line;
  }
  return kept;
}

Exit CompileWithAssembly(const CommandLine& command, const fs::path& source, const fs::path& object,
                         const std::string& language) {
  static const RE2 kLinking(
      "-(l.*|L.*|Wl,.*|Xlinker|shared|static.*|pie|no-pie|rdynamic|s|fuse-ld=.*|[Tuz]|Wa,.*|Xassembler)"),
      kAssembling(
          "-(Wa,.*|Xassembler|[BI].*|m(32|64|x32)|f(no-)?integrated-as|target|-target=.*|gdwarf-.|"
          "g(no-)?split-dwarf.*|gz(=.*)?)"),
      kLto("-f(no-)?lto(=.*)?"), kDebugLevel("-g(gdb)?[0-3]?"), kWidth("-m(16|32|64|x32)"), kSplit("-gsplit-dwarf.*");
  if (Last(command, kLto).starts_with("-flto")) {
    throw Error("with -flto the machine code is made only when linking, where it cannot be checked: leave it out");
  }
  if (const std::string width = Last(command, kWidth); !width.empty() && width != "-m64") {
    throw Error("{}: only x86-64 code can be checked", width);
  }
  const ScratchFolder scratch;
  const fs::path text = scratch.path() / "text.s", carried = scratch.path() / "carried";
  const std::string extension = source.extension();
  const bool raw = language.empty() ? extension == ".s" : language == "assembler";
  const bool written =
      raw || (language.empty() ? extension == ".S" || extension == ".sx" : language == "assembler-with-cpp");

  const StandIn emitted(object, "s");
  Exit compiled;
  if (!raw) {
    CommandLine step = {written ? "-E" : "-S", "-o", emitted.path()};
    const std::string level = Last(command, kDebugLevel);
    if (level.empty() || level.ends_with('0')) step.emplace_back("-g1");
    // Only with -c does Clang name the .dwo after the output.
    if (!written && !Last(command, kSplit).empty()) step.emplace_back("-c");
    if (!language.empty()) step.insert(step.end(), {"-x", language});
    step.push_back(source);
    compiled = RunWith(Select(command, kLinking, false), step);
    if (!compiled.ok()) return compiled;
  }
  const std::string assembly =
      raw ? fmt::format("# 1 {:?}\n{}", source.string(), ReadFile(source)) : ReadFile(emitted.path());
  WriteFile(carried, std::string(kHeader) + SelfContained(WithoutDebugInformation(assembly), command));
  const std::string carrier =
      fmt::format(".pushsection {},\"e\",@progbits\n.incbin {:?}\n.popsection\n", kAssemblySection, carried.string());
  WriteFile(text, written ? carrier + assembly : assembly + "\n" + carrier);

  CommandLine step = {"-c", "-o", object, text};
  if (written) step.emplace_back("-g");
  Exit assembled = RunWith(Select(command, kAssembling, true), step);
  assembled.out.insert(0, compiled.out);
  assembled.err.insert(0, compiled.err);
  return assembled;
}

std::string ReadAssemblySection(std::string_view section) {
  if (!section.starts_with(kHeader)) throw Error("a later release of harnessgen built it");
  return std::string(section.substr(kHeader.size()));
}

}  // namespace harnessgen::ct
