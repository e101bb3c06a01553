#include "harnessgen/cover/austin/instrumented.h"

#include <sstream>

#include "harnessgen/runtime/wraps.h"
#include "harnessgen/spec/glue.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::cover::austin {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kJobMark = "harnessgen's job for AUSTIN: ";

void MustRun(const Words& command) {
  if (const Exit exit = Run({command}); !exit.ok()) throw Error("the sources cannot be joined:\n{}", exit.err);
}

// Joined as C, the sources' static names, types and macros would clash.
std::string JoinedAssembly(const Subject& subject) {
  const ScratchFolder scratch;
  const std::string joined = scratch.path() / "joined.bc", assembly = scratch.path() / "joined.s";
  Words link = {LlvmProgram("llvm-link"), "-o", joined};
  for (const Unit& unit : subject.program.units) {
    const std::string stem = scratch.path() / std::to_string(link.size());
    const std::string source = stem + (unit.source.is_cxx ? ".cpp" : ".c");
    WriteFile(source, campaign::HarnessSource(subject.program, unit, subject.specs));
    link.push_back(stem + ".bc");
    MustRun(campaign::HarnessCompiler(unit, "") + Words{"-g0", "-emit-llvm", "-c", source, "-o", link.back()});
  }
  MustRun(link);
  MustRun({LlvmProgram("clang"), "-S", "-fno-integrated-as", "-fno-verbose-asm", "-ffunction-sections", joined, "-o",
           assembly});
  return ReadFile(assembly);
}

}  // namespace

std::string InstrumentedSource(const Subject& subject, const std::string& job) {
  std::string wraps, code;
  for (const char* name : runtime::kWrapped) wraps += fmt::format("    \".set {0}, __wrap_{0}\\n\"\n", name);
  std::istringstream lines(JoinedAssembly(subject));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("\t.file") && !line.starts_with("\t.ident"))
      code += "    " + StringLiteral(line + '\n') + '\n';
  }
  return FillTemplate("austin_instrumented.c.in",
                      {{"job", StringLiteral(std::string(kJobMark) + job)}, {"wraps", wraps}, {"code", code}});
}

std::optional<std::string> JobOf(const fs::path& program) {
  const std::string content = ReadFile(program);
  const size_t mark = content.find(kJobMark);
  if (mark == std::string::npos) return {};
  return content.c_str() + mark + kJobMark.size();
}

}  // namespace harnessgen::cover::austin
