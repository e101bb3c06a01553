#include "harnessgen/cover/plain_build.h"

#include <sys/resource.h>
#include <unistd.h>

#include "harnessgen/frontend/frontend.h"
#include "harnessgen/runtime/confine.h"
#include "harnessgen/spec/values.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::cover {

using Words = std::vector<std::string>;

PlainBuild::PlainBuild(const Subject& subject, Use use, fs::path folder)
    : subject_(subject), use_(use), folder_(std::move(folder)) {
  fs::create_directories(folder_);
  // A test defines AUSTIN's calls away only in the source that it includes.
  const std::vector<Unit>& units = subject.program.units;
  annotated_ = std::ranges::any_of(units, [&](const Unit& unit) {
    return unit.includes_annotations || (units.size() > 1 && ReadFile(unit.source.file).contains("Austin__Assume"));
  });
}

const Source& PlainBuild::SourceAt(size_t index) const {
  const std::vector<Unit>& units = subject_.program.units;
  return index < units.size() ? units[index].source : subject_.inputs.assembly[index - units.size()];
}

std::vector<size_t> PlainBuild::Others(const Spec& spec) const {
  const std::vector<Unit>& units = subject_.program.units;
  const std::vector<const Unit*> included = IncludedUnits(spec);
  std::vector<size_t> others;
  for (size_t index = 0; index < units.size() + subject_.inputs.assembly.size(); ++index) {
    const auto own = [&](const Function& x) { return x.unit == index && !x.in_header && !x.name.contains("hg_s"); };
    const bool only_specs = index < units.size() && units[index].includes_annotations && units[index].globals.empty() &&
                            std::ranges::none_of(subject_.program.functions, own);
    if (!only_specs && (index >= units.size() || !std::ranges::contains(included, &units[index])))
      others.push_back(index);
  }
  return others;
}

Words PlainBuild::Compiler(const Source& source, bool cxx) const {
  const Words common = {"-O0", "-w", "-ffunction-sections", "-fdata-sections", "-isystem", Resource("include")};
  if (use_ == Use::kTests) return Words{cxx ? "c++" : "cc"} + source.flags + common;
  // Any sanitizer brings the runtime that prints the stack of a crash.
  const std::string sanitizers = subject_.options.sanitizers();
  return Words{LlvmProgram(cxx ? "clang++" : "clang")} + frontend::ClangFlags(source.flags) + common +
         Words{"-gline-tables-only", "-U_FORTIFY_SOURCE",
               "-fsanitize=" + (sanitizers.empty() ? "unreachable" : sanitizers), "-fno-sanitize-recover=all"};
}

Words PlainBuild::CompileOther(size_t index, const fs::path& folder) const {
  const Source& source = SourceAt(index);
  const Words annotations =
      index < subject_.program.units.size() ? Words{"-include", "austin.h", "-Dmain=other_main"} : Words{};
  return Compiler(source, source.is_cxx) + annotations +
         Words{"-c", source.file, "-o", folder / fmt::format("{}.o", index)};
}

Words PlainBuild::LinkCommand(const Spec& spec, const fs::path& file, const fs::path& folder,
                              const fs::path& binary) const {
  const Inputs& inputs = subject_.inputs;
  Words command =
      Compiler(spec.unit->source, spec.unit->source.is_cxx) + Words{file, "-o", binary, "-Wl,--gc-sections,-z,muldefs"};
  if (use_ == Use::kFindings) command = command + Words{"--ld-path=" + LlvmProgram("ld.lld").string(), "-no-pie"};
  for (const size_t index : Others(spec)) command.push_back(folder / fmt::format("{}.o", index));
  command = command + Words(inputs.binaries.begin(), inputs.binaries.end()) + inputs.linker + Words{"-lm"};
  if (inputs.has_cxx()) command.emplace_back("-lstdc++");
  return command;
}

Exit PlainBuild::Link(const Spec& spec, const fs::path& file, const fs::path& binary) {
  {
    const std::scoped_lock lock(mutex_);
    std::vector<size_t> wanted = Others(spec);
    std::erase_if(wanted, [&](size_t index) { return !compiled_.insert(index).second; });
    std::vector<Exit> exits(wanted.size());
    ParallelFor(wanted.size(), subject_.options.threads(),
                [&](size_t i) { exits[i] = Run({CompileOther(wanted[i], folder_)}); });
    if (const auto failed = std::ranges::find(exits, false, &Exit::ok); failed != exits.end()) return *failed;
  }
  return Run({LinkCommand(spec, file, folder_, binary)});
}

std::vector<Words> PlainBuild::Recipe(const Spec& spec, const fs::path& file) const {
  std::vector<Words> commands;
  for (const size_t index : Others(spec)) commands.push_back(CompileOther(index, "@"));
  commands.push_back(LinkCommand(spec, file, "@", "@/program"));
  return commands;
}

std::string PlainBuild::CommandLine(const Spec& spec, const fs::path& file, const fs::path& gtest_file) const {
  const Inputs& inputs = subject_.inputs;
  const Source& own = spec.unit->source;
  const fs::path folder = file.parent_path();
  const auto compiler = [&](const Source& source) {
    Words words = Words{source.is_cxx ? "c++" : "cc", "-ffunction-sections"} + source.flags;
    if (!annotated_) return words;
    return words + Words{"-I" + folder.string(), "-include", "austin.h"};
  };
  std::string before;
  Words command = compiler(own) + Words{file};
  // A source goes into the same command if that compiles it rightly.
  const auto add = [&](const Source& source) {
    if (source.is_cxx == own.is_cxx && source.flags == own.flags) return command.push_back(source.file);
    command.push_back(folder / fmt::format("{}-{}.o", source.file.stem().string(), command.size()));
    before += ShellJoin(compiler(source) + Words{"-c", source.file, "-o", command.back()}) + " && ";
  };
  if (!gtest_file.empty()) add({.file = gtest_file, .is_cxx = true});
  const std::vector<size_t> others = Others(spec);
  for (const size_t index : others) {
    Source source = SourceAt(index);
    const auto is_main = [&](const Function& x) { return x.unit == index && x.name == "main"; };
    if (std::ranges::any_of(subject_.program.functions, is_main)) source.flags.emplace_back("-Dmain=other_main");
    add(source);
  }
  command = command + Words(inputs.binaries.begin(), inputs.binaries.end()) + inputs.linker;
  if (!gtest_file.empty()) command = command + Words{"-lgtest_main", "-lgtest"};
  if (!own.is_cxx && (inputs.has_cxx() || !gtest_file.empty())) command.emplace_back("-lstdc++");
  // Functions that no test calls may need missing symbols, and a project may define one twice.
  return before +
         ShellJoin(command + Words{"-lm", others.empty() ? "-Wl,--gc-sections" : "-Wl,--gc-sections,-z,muldefs"});
}

Invocation PlainRun(const fs::path& binary, const fs::path& folder, bool confined) {
  const std::string common = "handle_abort=1:handle_sigill=1:print_stacktrace=1:external_symbolizer_path=" +
                             LlvmProgram("llvm-symbolizer").string();
  return {
      .arguments = {binary},
      .folder = folder,
      .environment =
          {{"ASAN_OPTIONS",
            common +
                ":detect_leaks=0:allocator_may_return_null=1:detect_stack_use_after_return=0:detect_odr_violation=0"},
           {"UBSAN_OPTIONS", common},
           {"DEBUGINFOD_URLS", ""},
           {"TMPDIR", folder}},
      .before_exec = [confined, here = Words{"."}] {
        constexpr rlimit kNoCore{}, kLargestFile{64 << 20, 64 << 20};
        setrlimit(RLIMIT_CORE, &kNoCore);
        setrlimit(RLIMIT_FSIZE, &kLargestFile);
        if (confined && !runtime::Confine(here)) _exit(126);
      }};
}

}  // namespace harnessgen::cover
