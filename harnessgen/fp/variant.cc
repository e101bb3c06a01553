#include "harnessgen/fp/variant.h"

#include "harnessgen/fp/effects.h"
#include "harnessgen/fp/indirection.h"
#include "harnessgen/frontend/frontend.h"
#include "harnessgen/spec/glue.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::fp {
namespace {

const Words kWatchOverflow = {"-fsanitize=signed-integer-overflow", "-fsanitize-recover=signed-integer-overflow"};

// The symbols of C's and C++'s allocator, and the runtime's functions that keep track of the blocks.
constexpr std::pair<const char*, const char*> kAllocator[] = {
    {"malloc", "malloc"}, {"calloc", "calloc"}, {"realloc", "realloc"}, {"free", "free"},   {"_Znwm", "new"},
    {"_Znam", "new"},     {"_ZdlPv", "free"},   {"_ZdlPvm", "free"},    {"_ZdaPv", "free"}, {"_ZdaPvm", "free"}};

// An #include knows no escapes.
std::string HeaderName(const std::string& path) { return !path.contains('"') ? '"' + path + '"' : '<' + path + '>'; }

std::string UnitText(const Variant& variant, const Unit& unit) {
  std::vector<Spec> specs = variant.specs;
  const bool watches = unit.source.is_cxx && std::ranges::any_of(specs, HasObjects);
  std::string pointers = watches ? "#include <harnessgen_fp_watch.h>\n" : "";
  std::vector<Indirection> indirections;
  for (Spec& spec : specs) {
    if (spec.unit == &unit) pointers += indirections.emplace_back("hg_fp_callee_" + spec.id, spec).declarations;
  }
  const std::string code =
      variant.first_site
          ? fmt::format("#define HG_FIRST_SITE {}\n{}", *variant.first_site + unit.first_site, unit.probed)
          : FillTemplate("fp_plain.c.in", {{"file", HeaderName(fs::absolute(unit.source.file))}});
  return FillTemplate("fp_unit.c.in",
                      {{"code", code}, {"glue", pointers + Glue(variant.reading->program, unit, specs, ReportOfCall)}});
}

void Must(const Exit& exit, std::string_view what) {
  if (!exit.ok()) throw Error("{}:\n{}", what, exit.err.substr(0, exit.err.find_last_not_of('\n') + 1));
}

void CompileUnit(const Variant& variant, const Unit& unit, const fs::path& object) {
  const fs::path text = fs::path(object).replace_extension(unit.source.is_cxx ? ".cc" : ".c");
  WriteFile(text, UnitText(variant, unit));
  Source source = unit.source;
  source.flags = variant.reading->user_flags[&unit - variant.reading->program.units.data()];
  if (variant.first_site || variant.build.precision) source.flags = WithoutForcedIncludes(source.flags);
  const Words flags = variant.build.FlagsFor(source);
  Words rest = AnnotationFlags() + Words{"-w", "-g0", "-pipe", "-ffunction-sections", "-fdata-sections"};
  if (variant.first_site) rest = rest + kWatchOverflow;
  rest = rest + Words{"-x", unit.source.is_cxx ? "c++" : "c", "-c", text, "-o", object};
  const Exit exit = Run({.arguments = Words{variant.build.compiler} + flags + rest});
  // The probed text has its macros as Clang expands them, which gcc may not take. Probes only guide and explain.
  if (!exit.ok() && variant.first_site &&
      Run({.arguments = Words{LlvmProgram("clang"), "-fbracket-depth=4096"} + frontend::ClangFlags(flags) + rest})
          .ok()) {
    return;
  }
  Must(exit, fmt::format("{} does not compile with {}", unit.source.file.filename().string(), variant.build.label()));
}

// What no target reaches is dropped, so that the functions which only it calls need not be given.
void Isolate(Variant& variant, const Words& objects, const Request& request) {
  const bool whole_program = std::ranges::any_of(request.options.flags + variant.build.flags,
                                                 [](const std::string& flag) { return flag.starts_with("-flto"); });
  const fs::path merged = variant.object.parent_path() / "merged.o";
  Words linker = {"-d", "--force-group-allocation", "--gc-sections", "--strip-debug"}, renames;
  for (const Spec& spec : variant.specs) {
    linker.push_back("--undefined=hg_target_" + spec.id);
    renames = renames + Words{"--keep-global-symbol=hg_target_" + spec.id,
                              fmt::format("--redefine-sym=hg_target_{}={}", spec.id, variant.Symbol(spec))};
  }
  for (const char* operation : {"add", "sub", "mul", "negate", "divrem"}) {
    if (variant.first_site)
      renames.push_back(fmt::format("--redefine-sym=__ubsan_handle_{}_overflow=hg_fp_overflowed", operation));
  }
  for (const auto& [symbol, tracker] : kAllocator)
    renames.push_back(fmt::format("--redefine-sym={}=hg_fp_{}", symbol, tracker));
  // Archives may need each other, in any order.
  Words archives = objects;
  std::erase_if(archives, [](const std::string& file) { return !file.ends_with(".a"); });
  Words command = Words{"ld", "-r"} + linker;
  if (whole_program) {
    // For a partial link gcc assumes a shared library, in which it inlines nothing across files.
    command = Words{variant.build.compiler, "-fPIE"} + variant.build.flags + Words{"-flto", "-r", "-nostdlib"};
    if (!variant.build.is_clang()) command.emplace_back("-flinker-output=nolto-rel");
    for (const std::string& flag : linker) command.push_back("-Wl," + flag);
  }
  Must(Run({.arguments = command + objects + archives + Words{"-o", merged}}), "the sources do not link together");
  Must(Run({.arguments = Words{LlvmProgram("llvm-objcopy"), merged, variant.object} + renames}),
       "cannot isolate a build");
  variant.fingerprint = Fingerprint(ReadFile(merged));
  variant.modes = ModesOf(variant.build, request.options.flags);
}

}  // namespace

void Compile(std::span<Variant> variants, const Request& request, const Inputs& inputs, const fs::path& folder) {
  const size_t units = inputs.sources.size(), files = units + inputs.assembly.size();
  const auto object = [&](const Variant& variant, size_t file) {
    return folder / variant.name / fmt::format("{}.o", file);
  };
  for (const Variant& variant : variants) fs::create_directories(folder / variant.name);
  ParallelFor(variants.size() * files, request.options.threads(), [&](size_t job) {
    const Variant& variant = variants[job / files];
    const size_t file = job % files;
    if (file < units) return CompileUnit(variant, variant.reading->program.units[file], object(variant, file));
    const Source& source = inputs.assembly[file - units];
    Must(Run({.arguments = Words{variant.build.compiler, "-c", source.file, "-o", object(variant, file)} +
                           variant.build.FlagsFor(source)}),
         source.file.string() + " does not assemble");
  });
  ParallelFor(variants.size(), request.options.threads(), [&](size_t index) {
    Variant& variant = variants[index];
    Words objects;
    for (size_t file = 0; file < files; ++file) objects.push_back(object(variant, file));
    objects.insert(objects.end(), inputs.binaries.begin(), inputs.binaries.end());
    variant.object = folder / variant.name / "isolated.o";
    Isolate(variant, objects, request);
  });
}

}  // namespace harnessgen::fp
