// ct-fuzz's command line, around what `harnessgen emit ct` does: it writes one program for afl-fuzz.
#include "harnessgen/campaign/corpus.h"
#include "harnessgen/ct/subject.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::ct {
namespace {

struct Arguments {
  Options options;
  std::vector<std::string> objects;
  std::string entry_point, level = "2", compiler_options, output, seed_file;
};

int Generate(Arguments& arguments) {
  Options& options = arguments.options;
  if (options.files.empty() || arguments.entry_point.empty()) throw Error("usage: ct-fuzz FILE --entry-point=FUNCTION");
  const fs::path output = arguments.output.empty() ? arguments.entry_point : arguments.output;
  options.files = options.files + arguments.objects;
  options.functions = {arguments.entry_point};
  for (const std::string& file : options.files) {
    std::error_code ignored;
    if (fs::equivalent(file, output, ignored) || fs::equivalent(file, arguments.seed_file, ignored)) {
      throw Error("{} is an input, and would be overwritten", file);
    }
  }
  const Build build{{LlvmProgram("clang")},
                    std::vector{"-O" + arguments.level} + ShellSplit(arguments.compiler_options)};

  const ScratchFolder scratch;
  const Reading reading(options, build.other_flags());
  Subject subject(reading, build, options, scratch.path());
  campaign::Linking linking = subject.Harness(true);
  const Spec& spec = subject.specs().front();
  linking.default_target = spec.id;
  campaign::LinkHarness(linking, campaign::Engine::kAfl, output);
  if (!arguments.seed_file.empty()) {
    const Bytes seed = Codec(spec.model).Parse(spec.seeds.empty() ? Bytes() : spec.seeds.front()).bytes;
    WriteFile(fs::absolute(arguments.seed_file), campaign::AsText(seed));
  }
  const fs::path seeds = fs::path(arguments.seed_file).parent_path();
  fmt::print("AFL_CUSTOM_MUTATOR_LIBRARY={} afl-fuzz -i {} -o findings -- {}\n",
             ShellQuote(Resource("libafl_mutator.so").string()), seeds.empty() ? "SEEDS" : ShellQuote(seeds.string()),
             ShellQuote(("." / output).string()));
  return 0;
}

}  // namespace
}  // namespace harnessgen::ct

int main(int argc, char** argv) {
  using namespace harnessgen;
  ct::Arguments arguments;
  return cli::Main(
      {.name = "ct-fuzz",
       .summary = "Write a program for afl-fuzz that crashes when a function's timing depends on a secret",
       .options = {{"file", "FILE", "The source with the spec", &arguments.options.files},
                   {"--entry-point", "FUNCTION", "The function to check", &arguments.entry_point},
                   {"--obj-file", "FILE", "An object from ct-fuzz-afl-clang-fast", &arguments.objects},
                   {"--opt-level", "N", "As for -O (default: 2)", &arguments.level, {"0", "1", "2", "3", "s", "z"}},
                   {"--compiler-options", "'FLAGS'", "More flags for the compiler", &arguments.compiler_options},
                   {"-o,--output-file", "FILE", "The program (default: the function's name)", &arguments.output},
                   {"--seed-file", "FILE", "Where to write a first input", &arguments.seed_file},
                   {"--memory-leakage",
                    "MODEL",
                    "What an attacker sees of memory",
                    &arguments.options.leakage_name,
                    {"address", "cache"}}},
       .run = [&] { return ct::Generate(arguments); }},
      {argv + 1, argv + argc});
}
