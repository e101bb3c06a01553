// A command line as plain data. Only command.cc sees the parser library, which is slow to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace harnessgen::cli {

struct Option {
  std::string names;       // "-o,--output"; with no dash it is positional.
  std::string value_name;  // "DIR"
  std::string help;
  // Where the value goes. What is there beforehand is the default. A bool is a flag; a vector may be repeated.
  std::variant<bool*, unsigned*, uint64_t*, std::string*, std::vector<std::string>*> value;
  std::vector<std::string> choices;  // If not empty, the only values allowed.

  std::vector<std::string> spellings() const;  // "-o" and "--output"
  std::string key() const;                     // "output"
  bool Is(std::string_view name) const;        // Of any spelling, without its dashes.
};

// What an option gets if the command line does not give it.
struct Default {
  std::string option;  // Its key, or "--" for the words after the dashes.
  std::vector<std::string> words;
  std::string origin;  // For errors.
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::vector<std::string>* after_dashes = nullptr;  // Receives the words after "--"; without it they are refused.
  bool raw = false;                                  // Nothing is parsed: every word goes to `after_dashes`.
  std::function<int()> run;                          // Returns the exit status. It keeps the options' storage alive.
  std::vector<Command> subcommands;
  std::string after_dashes_name = "flags";
  std::function<std::vector<Default>()> defaults;  // Called once the command line has been read.

  const Option* Find(std::string_view option) const;
};

// Parses the arguments and runs the command that they name. A usage error or an exception is printed and gives 2.
int Main(const Command& program, std::vector<std::string> arguments);

}  // namespace harnessgen::cli
