// mkcheck --output=GRAPH -- COMMAND: runs the command where it is, and writes which process used which file.
#include "harnessgen/cli/command.h"
#include "harnessgen/deps/process_graph.h"
#include "harnessgen/deps/recorder.h"
#include "harnessgen/toolchain/error.h"

int main(int argc, char** argv) {
  using namespace harnessgen;
  std::string output;
  deps::Words words, after_dashes;
  const auto run = [&] {
    words.insert(words.end(), after_dashes.begin(), after_dashes.end());
    if (output.empty() || words.empty()) throw Error("usage: mkcheck --output=GRAPH -- COMMAND");
    deps::ProcessRecorder recorder;
    const int status = ptrace::Trace({words, deps::UserCommand(words, "").environment}, recorder);
    recorder.Save(output);
    return status;
  };
  return cli::Main({.name = "mkcheck",
                    .summary = "Trace a build and write its graph. The exit status is the build's.",
                    .options = {{"-o,--output", "GRAPH", "Where the JSON goes", &output},
                                {"command", "WORD", "The build command; put -- before it if it has options", &words}},
                    .after_dashes = &after_dashes,
                    .run = run},
                   {argv + 1, argv + argc});
}
