#include "harnessgen/fp/pairs.h"

#include <re2/re2.h>

#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::fp {
namespace {

using frontend::Precision;

Build ParseBuild(const std::string& command) {
  const Words words = ShellSplit(command);
  if (words.empty() || words[0].starts_with('-'))
    throw Error("--build takes a compiler and its flags, and not '{}'", command);
  if (!FindProgram(words[0])) throw Error("--build '{}': there is no compiler named {}", command, words[0]);
  return {words[0], {words.begin() + 1, words.end()}};
}

// An instruction that the CPU lacks would look like a crash in one build.
std::string ObstacleTo(const Build& build, const Words& user_flags) {
  Words machine = user_flags + build.flags;
  std::erase_if(machine, [](const std::string& flag) { return !flag.starts_with("-m") || flag == "-mllvm"; });
  if (machine.empty()) return "";
  const Exit macros = Run({.arguments = Words{build.compiler, "-dM", "-E", "-x", "c", "/dev/null"} + machine});
  if (!macros.ok()) return fmt::format("{} does not take {}: {}", build.compiler, ShellJoin(machine), macros.err);
  const auto uses = [&](std::string_view name) { return macros.out.contains(fmt::format(" __{}__ ", name)); };
  if (!uses("x86_64") || uses("ILP32"))
    return fmt::format("{} does not make x86-64 code, as a harness needs", build.label());
#define EXTENSION(macro, name) std::pair<const char*, bool>(macro, __builtin_cpu_supports(name))
  for (const auto& [name, present] :
       {EXTENSION("SSE4_2", "sse4.2"), EXTENSION("AVX", "avx"), EXTENSION("AVX2", "avx2"), EXTENSION("FMA", "fma"),
        EXTENSION("FMA4", "fma4"), EXTENSION("XOP", "xop"), EXTENSION("BMI2", "bmi2"), EXTENSION("SSE4A", "sse4a"),
        EXTENSION("AVX512F", "avx512f"), EXTENSION("AVX512VL", "avx512vl"), EXTENSION("AVX512DQ", "avx512dq")}) {
    if (uses(name) && !present) return fmt::format("{} uses {}, which this CPU does not have", build.label(), name);
  }
#undef EXTENSION
  return "";
}

std::vector<Pair> ReadyMade(const std::string& name, const Build& base, bool asked) {
  const bool has_level =
      std::ranges::any_of(base.flags, [](const std::string& flag) { return flag.starts_with("-O"); });
  const Build usual = has_level ? base : base.With({"-O2"});
  if (name == "optimization") return {{name, {base.With({"-O0"}), base.With({"-O3", "-mfma"})}}};
  if (name == "fast-math") return {{name, {usual, usual.With({"-ffast-math"})}}};
  if (name == "x87") {
    const std::string obstacle = base.is_clang() ? "only gcc makes x87 code for x86-64, and not " + base.compiler : "";
    return {{.name = name, .builds = {usual, usual.With({"-mfpmath=387"})}, .obstacle = obstacle}};
  }
  std::vector<Pair> pairs = {{name, {usual, {usual.compiler, usual.flags, Precision::kFloat}}}};
  // For the targets that are in float already.
  if (asked) pairs.push_back({name, {Build{usual.compiler, usual.flags, Precision::kDouble}, usual}});
  return pairs;
}

}  // namespace

bool IsLinkerFlag(const std::string& flag) {
  return flag.starts_with("-l") || flag.starts_with("-L") || flag.starts_with("-Wl,");
}

std::string Build::label() const {
  std::string command = ShellJoin(Words{compiler} + flags);
  if (!precision) return command;
  return command + (precision == Precision::kFloat    ? ", doubles as floats"
                    : precision == Precision::kDouble ? ", floats as doubles"
                                                      : ", in long double");
}

bool Build::is_clang() const {
  return fs::weakly_canonical(FindProgram(compiler).value_or(compiler)).filename().string().find("clang") !=
         std::string::npos;
}

Words Build::FlagsFor(const Source& source) const {
  Words own = flags;
  std::erase_if(own, [&](const std::string& flag) {
    return IsLinkerFlag(flag) || (flag.starts_with("-std=") && (flag.contains("++")) != source.is_cxx);
  });
  return source.flags + own;
}

std::vector<Pair> ChoosePairs(const Request& request) {
  const size_t count = request.builds.size();
  if (count > 2 || (count == 1 && request.pairs.empty())) {
    throw Error("fp compares two builds, and got {}: give --build twice, or once with a --pair", count);
  }
  if (count == 2 && !request.pairs.empty())
    throw Error("two --build options are a pair already, so --pair cannot be added");
  std::vector<Pair> pairs;
  const bool asked = count == 2 || !request.pairs.empty();
  if (count == 2) {
    pairs.push_back({.builds = {ParseBuild(request.builds[0]), ParseBuild(request.builds[1])}});
  } else {
    const Build base =
        count == 1 ? ParseBuild(request.builds[0]) : Build{FindProgram("gcc") ? "gcc" : LlvmProgram("clang")};
    for (const std::string name : {"precision", "optimization", "fast-math", "x87"}) {
      if (asked && !std::ranges::count(request.pairs, name)) continue;
      std::ranges::move(ReadyMade(name, base, asked), std::back_inserter(pairs));
    }
  }
  for (Pair& pair : pairs) {
    pair.asked = asked;
    for (const Build& build : pair.builds) {
      if (pair.obstacle.empty()) pair.obstacle = ObstacleTo(build, request.options.flags);
    }
    if (asked && !pair.obstacle.empty()) throw Error("cannot compare these builds: {}", pair.obstacle);
  }
  return pairs;
}

// The compiler's driver links an object that sets each mode, so its plan for a link tells.
Modes ModesOf(const Build& build, const Words& user_flags) {
  Words flags = user_flags + build.flags;
  std::erase_if(flags, [](const std::string& flag) {
    return !RE2::FullMatch(flag, "-O.*|-f.*(math|fp-model).*|-mpc..|-m.*daz-ftz");
  });
  Modes modes;
  if (std::ranges::all_of(flags, [](const std::string& flag) { return flag.starts_with("-O") && flag != "-Ofast"; }))
    return modes;
  const std::string plan = Run({.arguments = Words{build.compiler, "-###", "/dev/null"} + flags}).err;
  constexpr unsigned kFlushToZero = 0x8040, kPrecision = 0x300, kDoublePrecision = 0x200;
  if (plan.contains("crtfastmath")) modes.mxcsr |= kFlushToZero;
  if (plan.contains("crtprec32")) modes.x87_control &= ~kPrecision;
  if (plan.contains("crtprec64")) modes.x87_control ^= kPrecision ^ kDoublePrecision;
  return modes;
}

}  // namespace harnessgen::fp
