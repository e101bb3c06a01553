#include "harnessgen/ct/cc_command.h"

#include <unistd.h>

#include <cstring>
#include <list>

#include "harnessgen/ct/compile.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::ct {
namespace {

using CommandLine = std::vector<std::string>;

struct SourceArgument {
  size_t position;  // In the command.
  std::string language;
};

struct CompilerCall {
  CommandLine flags;  // With the compiler, and without files, -c, -o and -x.
  std::vector<SourceArgument> sources;
  std::string output;
  bool makes_objects = true, links = true;

  bool Has(std::string_view prefix) const {
    return std::ranges::any_of(flags, [&](const std::string& flag) { return flag.starts_with(prefix); });
  }
};

CompilerCall Parse(const CommandLine& command) {
  static const std::set<std::string> kNoObject = {"-E", "-S", "-M", "-MM", "-fsyntax-only", "-###", "-emit-llvm", "-"};
  CompilerCall call{.flags = {command.front()}};
  std::string language;
  for (size_t at = 1; at < command.size(); ++at) {
    const std::string& word = command[at];
    const bool separate = TakesValue(word) && at + 1 < command.size();
    if (kNoObject.contains(word)) call.makes_objects = false;
    if (word == "-c") {
      call.links = false;
    } else if (word.starts_with("-o")) {
      call.output = separate ? command[++at] : word.substr(2);
    } else if (word.starts_with("-x")) {
      language = separate ? command[++at] : word.substr(2);
      if (language == "none") language.clear();
      if (language.ends_with("-header")) call.makes_objects = false;
    } else if (word.starts_with('-') || word.starts_with('@')) {
      call.flags.push_back(word);
      if (separate) call.flags.push_back(command[++at]);
    } else if (!language.empty() || IsSource(word)) {
      call.sources.push_back({at, language});
    } else if (at == 1 && !fs::exists(word)) {
      call.flags.push_back(word);  // The compiler, after a launcher such as ccache.
    }
  }
  // The compiler says best what is wrong with this.
  if (!call.links && call.sources.size() > 1 && !call.output.empty()) call.makes_objects = false;
  return call;
}

// What gcc names the side files after when it compiles and links in one step.
fs::path ObjectOfLink(const CompilerCall& call, const fs::path& source) {
  fs::path program = call.output.empty() ? "a" : call.output;
  if (fs::is_other(program)) return program;
  const bool namesake = call.sources.size() == 1 && program.filename() == source.stem();
  return fmt::format("{}{}.o", program.string(), namesake ? "" : '-' + source.stem().string());
}

int Relay(const Exit& exit) {
  std::fwrite(exit.out.data(), 1, exit.out.size(), stdout);
  std::fwrite(exit.err.data(), 1, exit.err.size(), stderr);
  return exit.status;
}

[[noreturn]] void Become(CommandLine command) {
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  throw Error("cannot run {}: {}", command[0], std::strerror(errno));
}

}  // namespace

int WrapCompiler(CommandLine command) {
  if (command.empty() || command[0].starts_with('-')) {
    throw Error("cc needs a compiler, as in: make CC='harnessgen cc gcc'");
  }
  if (getenv(kCarryingVariable)) Become(command);
  if (!Parse(command).sources.empty()) {  // So that HG_DECLASSIFY works in the project's own code.
    command.insert(command.end(), {"-D__HARNESSGEN_CC__", "-idirafter", Resource("include")});
  }
  const CompilerCall call = Parse(command);
  if (!call.makes_objects || call.sources.empty()) Become(command);

  std::list<StandIn> temporaries;
  CommandLine link = command;
  size_t inserted = 0;
  for (const auto& [position, language] : call.sources) {
    const fs::path source = command[position];
    const fs::path product = call.output.empty() ? source.filename().replace_extension(".o") : fs::path(call.output);
    const fs::path object =
        call.links ? temporaries.emplace_back(ObjectOfLink(call, source), fmt::format("o{}", position)).path()
                   : product;
    CommandLine flags = call.flags;
    if (call.Has("-MD") || call.Has("-MMD")) {  // These go by the output's name, which is not the compiler's to see.
      if (!call.Has("-MF")) flags.insert(flags.end(), {"-MF", fs::path(product).replace_extension(".d")});
      if (!call.Has("-MT") && !call.Has("-MQ")) flags.insert(flags.end(), {"-MQ", product});
    }
    if (const int status = Relay(CompileWithAssembly(flags, source, object, language))) return status;
    link[position + inserted] = object;
    if (language.empty()) continue;
    link.insert(link.begin() + position + inserted, {"-x", "none"});
    inserted += 2;
  }
  return call.links ? Relay(Run({link})) : 0;
}

cli::Command CcCommand() {
  const auto words = std::make_shared<CommandLine>();
  return {.name = "cc",
          .summary = "Run a compiler so that ct can check what it builds: make CC='harnessgen cc gcc'",
          .after_dashes = words.get(),
          .raw = true,
          .run = [words] { return WrapCompiler(*words); }};
}

}  // namespace harnessgen::ct
