// mkcheck's fuzz_test: its arguments and its output, around `harnessgen deps`.
#include <algorithm>

#include "harnessgen/deps/process_graph.h"
#include "harnessgen/deps/request.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::deps {
namespace {

struct Arguments {
  std::string command, graph = "/tmp/mkcheck", argv;
  Words files;
  Request request;
};

std::string Absolute(const std::string& file) { return fs::weakly_canonical(fs::absolute(file)); }

bool InProject(const Project& project, const std::string& path) {
  const auto holds = [&](const std::string& root) { return ptrace::Within(path, root); };
  return std::ranges::any_of(project.roots, holds) && !IsDescription(path) && !fs::is_directory(path);
}

int Build(const Project& project, const Arguments& arguments) {
  Builder builder(project);
  builder.Clean();
  ProcessRecorder recorder(&builder.view());
  Observe(builder.view(), UserCommand(project.build, project.folder), recorder);
  recorder.Save(arguments.graph);
  return 0;
}

int List(const Project& project, const Arguments& arguments) {
  for (const std::string& file : arguments.files) fmt::print("{}\n", Absolute(file));
  if (!arguments.files.empty()) return 0;
  for (const std::string& path : ProcessGraph(arguments.graph).Sources()) {
    if (InProject(project, path) && !project.filter.Drops(Filter::kInput, path)) fmt::print("{}\n", path);
  }
  return 0;
}

int Query(const Project& project, const Arguments& arguments) {
  const ProcessGraph graph(arguments.graph);
  for (const std::string& file : arguments.files) {
    fmt::print("{} :\n", file);
    for (const std::string& path : graph.Dependents(Absolute(file))) {
      if (!InProject(project, path) || project.filter.Drops(Filter::kOutput, path)) continue;
      fmt::print("   {}\n", Relative(path, project.folder));
    }
  }
  return 0;
}

// mkcheck's own status is 0 whatever it finds, and scripts count on that.
int Status(const Investigation& found) {
  for (const std::string& gap : found.baseline->gaps) fmt::print(stderr, "fuzz_test: could not check all: {}\n", gap);
  return found.baseline->gaps.empty() ? 0 : 2;
}

int Fuzz(const Project& project, const Arguments& arguments) {
  const ProcessGraph processes(arguments.graph);
  Scope scope{.search = {.edit = arguments.request.use_hash}, .races = false};
  Words files;
  for (const std::string& file : arguments.files) {
    if (!fs::exists(file)) throw Error("there is no file {}", file);
    files.push_back(Absolute(file));
  }
  if (!files.empty()) scope.search.only = files;
  const Investigation found = Investigate(project, scope);
  const FileTable& names = found.baseline->graph.names;
  Words tried;
  for (const Id source : found.sources) tried.push_back(names[source]);
  const auto untried = [&](const std::string& file) { return std::ranges::find(tried, file) == tried.end(); };
  for (const std::string& file : files) {
    if (!untried(file)) continue;
    found.baseline->gaps.push_back(file + " is generated, describes the build, or is left out, so it was not tried");
  }
  std::erase_if(files, untried);
  if (!scope.search.only) files = tried;

  std::map<std::string, std::set<std::string>> lines;
  for (const Fault& fault : found.faults) {
    if (fault.kind == Fault::kRebuildFails) {
      fmt::print(stderr, "fuzz_test: a rebuild fails:\n{}\n", fault.evidence);
      continue;
    }
    const std::string& output = names[fault.output];
    const std::string line =
        fmt::format("  {} {} ({})\n", fault.kind == Fault::kMissing ? '-' : '+', output, processes.Maker(output));
    if (fault.touched != kNone) lines[names[fault.touched]].insert(line);
    for (const std::string& file : fault.kind == Fault::kAlwaysRebuilds ? files : Words{}) {
      if (!processes.Dependents(file).contains(output)) lines[file].insert(line);
    }
  }
  for (size_t index = 0; index < files.size(); ++index) {
    fmt::print("[{}/{}] {}:\n", index + 1, files.size(), files[index]);
    for (const std::string& line : lines[files[index]]) fmt::print("{}", line);
  }
  return Status(found);
}

int Race(const Project& project, const Arguments& arguments) {
  const ProcessGraph processes(arguments.graph);
  const Investigation found = Investigate(project, {.touches = false});
  const FileTable& names = found.baseline->graph.names;
  std::set<std::string> outputs;
  std::string edges;
  for (const Fault& fault : found.faults) {
    if (fault.kind == Fault::kRace || fault.kind == Fault::kDoubleWrite) outputs.insert(names[fault.output]);
    if (fault.kind == Fault::kRace) edges += fmt::format("{}  ->  {}\n", names[fault.input], names[fault.output]);
  }
  fmt::print("Races:\n");
  for (const std::string& output : outputs) fmt::print("{} {}\n", output, processes.Maker(output));
  fmt::print("Missing edges:\n{}", edges);
  return Status(found);
}

int Dispatch(Arguments& arguments) {
  static const std::map<std::string, int (*)(const Project&, const Arguments&)> kCommands = {
      {"build", Build}, {"fuzz", Fuzz}, {"list", List}, {"query", Query}, {"race", Race}};
  if (arguments.command.empty()) throw Error("name a command: build, fuzz, list, query or race");
  const std::optional<Words> build = DefaultCommand(".");
  if (!build) throw Error("there is no Makefile, build.ninja or SConstruct in this folder");
  if (arguments.command != "build" && !fs::exists(arguments.graph)) {
    throw Error("there is no graph at {}; `fuzz_test build` or mkcheck makes one", arguments.graph);
  }
  arguments.request.build = *build;
  for (const std::string_view word : Split(arguments.argv, ',')) arguments.request.build.emplace_back(word);
  const auto run = [&](const Project& project) { return kCommands.at(arguments.command)(project, arguments); };
  return RedirectingIfNeeded(ProjectOf(arguments.request), run);
}

}  // namespace
}  // namespace harnessgen::deps

int main(int argc, char** argv) {
  using namespace harnessgen;
  deps::Arguments arguments;
  return cli::Main(
      {.name = "fuzz_test",
       .summary = "Check the build in this folder, with mkcheck's commands and output",
       .options = {{"command", "COMMAND", "What to do", &arguments.command, {"build", "fuzz", "list", "query", "race"}},
                   {"files", "FILE", "Only these inputs", &arguments.files},
                   {"--graph-path", "GRAPH", "The graph that mkcheck wrote (default: /tmp/mkcheck)", &arguments.graph},
                   {"--rule-path", "FILE", "Files to leave out, in YAML", &arguments.request.rules},
                   {"--use-hash", "", "Edit files as well as touch them", &arguments.request.use_hash},
                   {"--argv", "A,B", "Further arguments for the build tool", &arguments.argv}},
       .run = [&] { return deps::Dispatch(arguments); }},
      {argv + 1, argv + argc});
}
