#include "harnessgen/cover/austin/commands.h"

#include <glob.h>
#include <unistd.h>

#include "harnessgen/cover/austin/configuration.h"
#include "harnessgen/cover/austin/instrumented.h"
#include "harnessgen/cover/cover.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::cover::austin {
namespace {

using Words = std::vector<std::string>;

std::string FromEnvironment(const char* name) { return getenv(name) ? getenv(name) : ""; }

// The arguments that both programs take.
struct Settings {
  std::string file = FromEnvironment("AustinINP");
  uint64_t evaluations = 100'000, seed = 1;

  Configuration Read() const {
    if (file.empty()) throw Error("a configuration file is needed: give -conf FILE, or set AustinINP");
    if (evaluations == 0) throw Error("-maxEvals has to be at least 1");
    Configuration configuration = ParseConfiguration(ReadFile(file), file);
    configuration.options.budget = fmt::format("{}x", evaluations);
    configuration.options.seed = seed;
    configuration.options.output = fs::absolute(configuration.options.output);
    return configuration;
  }
};

int Main(cli::Command command, Settings& settings, Words arguments) {
  command.options.insert(command.options.end(),
                         {{"--conf", "FILE", "The configuration; by default $AustinINP", &settings.file},
                          {"--maxEvals", "N", "Executions for each function", &settings.evaluations},
                          {"--seed", "N", "The same seed gives the same result", &settings.seed}});
  // AUSTIN's long options have one dash.
  for (std::string& word : std::span(arguments.begin(), std::ranges::find(arguments, "--"))) {
    if (word.size() > 2 && word[0] == '-' && word[1] != '-') word.insert(0, "-");
  }
  return cli::Main(command, std::move(arguments));
}

int Search(const Configuration& configuration) {
  const Options& options = configuration.options;
  const FolderLock lock(options.output);
  const ScratchFolder scratch;
  const fs::path log = (configuration.to_file ? fs::path(options.output) : scratch.path()) / "austin.log";
  fs::create_directories(log.parent_path());
  std::fflush(stdout);
  const int screen = dup(STDOUT_FILENO);
  if (!std::freopen(log.c_str(), "w", stdout)) throw Error("cannot write {}", log.string());
  if (configuration.debug) {
    fmt::print("As: harnessgen cover {} --strategy '{}' --budget {} --seed {}\n", ShellJoin(options.files),
               options.strategies, options.budget, options.seed);
  }
  const int status = Conclude(Cover(options), options.output);
  std::fflush(stdout);
  dup2(screen, STDOUT_FILENO);
  close(screen);
  if (configuration.to_screen) fmt::print("{}", ReadFile(log));
  return status;
}

// What the search needs in order to read the sources again, and to know that they are the same.
Json Job(const Subject& subject) {
  std::string probed;
  for (const Unit& unit : subject.program.units)
    probed += campaign::HarnessSource(subject.program, unit, subject.specs);
  const Options& options = subject.options;
  return {{"folder", fs::current_path()},
          {"files", options.files},
          {"functions", options.functions},
          {"flags", options.flags},
          {"fingerprint", Fingerprint(probed)}};
}

Words Expand(const Words& patterns) {
  Words files;
  for (const std::string& pattern : patterns) {
    glob_t found{};
    glob(pattern.c_str(), GLOB_NOCHECK | GLOB_NOESCAPE, nullptr, &found);
    files.insert(files.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
  }
  // A wildcard also matches the result of an earlier run.
  std::erase_if(files, [](const fs::path& file) { return file.filename() == "austin_instrumented.c"; });
  return files;
}

int Instrument(const Configuration& configuration) {
  const Subject subject(configuration.options);
  const std::string text = InstrumentedSource(subject, Job(subject).dump());
  for (const fs::path& folder : {fs::current_path(), fs::path(configuration.options.output)})
    WriteFile(folder / "austin_instrumented.c", text);
  if (configuration.to_screen) {
    fmt::print(
        "Next:\n  gcc -c austin_instrumented.c\n  g++ -o sut.exe austin_instrumented.o {} -lAustinLib -ldl -lm\n",
        ShellQuote("-L" + Resource("").string()));
  }
  return 0;
}

int Execute(Configuration configuration, const fs::path& program) {
  const std::optional<std::string> text = JobOf(program);
  if (!text) throw Error("{} was not linked from austin_instrumented.c", program.string());
  const Json job = Json::parse(*text);
  Options& options = configuration.options;
  options.harness = fs::absolute(program);
  options.files = job.at("files");
  options.functions = job.at("functions");
  options.flags = job.at("flags");
  fs::current_path(job.at("folder").get<std::string>());
  if (Job(Subject(options)) != job)
    throw Error("the sources have changed since {} was made; instrument them again", program.string());
  return Search(configuration);
}

}  // namespace

int Austin(Words arguments) {
  Settings settings;
  bool instrument = false, preprocess = false;
  std::string function, program;
  Words files, flags;
  const auto run = [&] {
    Configuration configuration = settings.Read();
    if (!program.empty() && !instrument) return Execute(configuration, program);
    if (function.empty()) throw Error("usage: austin -i -fut FUNCTION FILE..., or austin -sut PROGRAM");
    configuration.options.files = Expand(files);
    configuration.options.functions = {function};
    configuration.options.flags = flags;
    return Instrument(configuration);
  };
  return Main({.name = "austin",
               .summary = "AUSTIN's steps on `harnessgen cover`. Long options may have one dash.",
               .options = {{"-i", "", "Write austin_instrumented.c from the files", &instrument},
                           {"--pp", "", "Preprocess them, which is always done", &preprocess},
                           {"--fut", "NAME", "The function under test", &function},
                           {"--sut", "PROGRAM", "Search with the program that was linked from it", &program},
                           {"files", "FILE", "Sources or wildcards. Compiler flags follow --", &files}},
               .after_dashes = &flags,
               .run = run},
              settings, std::move(arguments));
}

int TestRunner(Words arguments) {
  Settings settings;
  std::string folder = FromEnvironment("AustinTests");
  Words flags;
  const auto run = [&] {
    const Configuration shared = settings.Read();
    if (!fs::is_directory(folder)) throw Error("a folder of C files is needed: give -tests DIR, or set AustinTests");
    std::set<fs::path> files;
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      std::error_code ignored;
      if (entry->path().filename().string().starts_with('.') ||
          fs::equivalent(*entry, shared.options.output, ignored)) {
        entry.disable_recursion_pending();
      } else if (entry->path().extension() == ".c" && entry->path().filename() != "austin_instrumented.c") {
        files.insert(*entry);
      }
    }
    if (files.empty()) throw Error("there is no C file in {}", folder);
    int worst = 0;
    for (const fs::path& file : files) {
      Configuration configuration = shared;
      configuration.options.files = {file};
      configuration.options.flags = flags;
      configuration.options.output = shared.options.output / file.lexically_relative(folder).replace_extension();
      worst = std::max(worst, Search(configuration));
    }
    return worst;
  };
  return Main({.name = "testRunner",
               .summary = "Run AUSTIN on the functions of each C file in a folder. Long options may have one dash.",
               .options = {{"--tests", "DIR", "The folder; by default $AustinTests", &folder}},
               .after_dashes = &flags,
               .run = run},
              settings, std::move(arguments));
}

}  // namespace harnessgen::cover::austin
