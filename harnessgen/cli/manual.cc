#include "harnessgen/cli/manual.h"

#include <fmt/ranges.h>

#include "harnessgen/report/rules.h"
#include "harnessgen/toolchain/installation.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen::cli {
namespace {

using Words = std::vector<std::string>;

// Visits each command with the words that lead to it, such as "emit" and "cover".
void Walk(const Command& command, Words path, const std::function<void(const Command&, const Words&)>& visit) {
  visit(command, path);
  path.emplace_back();
  for (const Command& sub : command.subcommands) {
    path.back() = sub.name;
    Walk(sub, path, visit);
  }
}

bool IsPositional(const Option& option) { return !option.names.starts_with('-'); }

std::string Roff(std::string_view text) {
  std::string roff = "\\&";
  for (const char c : text) roff += c == '-' ? "\\-" : c == '\\' ? "\\e" : c == '\'' ? "\\(aq" : std::string(1, c);
  return roff;
}

std::string ManPage(const Command& program) {
  std::string commands, rules;
  Walk(program, {program.name}, [&](const Command& command, Words usage) {
    if (!command.subcommands.empty()) return;
    std::string options;
    for (const Option& option : command.options) {
      if (IsPositional(option))
        usage.push_back(option.value_name + (std::holds_alternative<Words*>(option.value) ? "..." : ""));
      options +=
          fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                      Roff(IsPositional(option) ? "" : fmt::to_string(fmt::join(option.spellings(), ", "))),
                      Roff(option.choices.empty() ? option.value_name : fmt::to_string(fmt::join(option.choices, "|"))),
                      Roff(option.help));
    }
    if (command.after_dashes)
      usage.push_back(command.raw ? "WORD..." : fmt::format("[-- {}]", command.after_dashes_name));
    commands +=
        fmt::format(".SS \"{}\"\n{}\n{}", Roff(fmt::to_string(fmt::join(usage, " "))), Roff(command.summary), options);
  });
  for (const RuleMeaning& rule : kRules) rules += fmt::format(".TP\n.B {}\n{}\n", Roff(rule.id), Roff(rule.meaning));
  return FillTemplate("harnessgen.1.in", {{"version", Version()}, {"commands", commands}, {"rules", rules}});
}

std::string Bash(const Command& program) {
  std::string cases;
  Walk(program, {}, [&](const Command& command, const Words& path) {
    const std::string name = fmt::to_string(fmt::join(path, " "));
    const auto offer = [&](const std::string& pattern, const Words& words) {
      cases +=
          fmt::format("    \"{}\":{}) words={} ;;\n", name, pattern, ShellQuote(fmt::to_string(fmt::join(words, " "))));
    };
    Words options = {"--help"}, operands;
    for (const Command& sub : command.subcommands) operands.push_back(sub.name);
    for (const Option& option : command.options) {
      if (IsPositional(option)) operands.insert(operands.end(), option.choices.begin(), option.choices.end());
      for (const std::string& spelling : IsPositional(option) ? Words() : option.spellings()) {
        options.push_back(spelling);
        if (!option.choices.empty()) offer(spelling + ":*", option.choices);
      }
    }
    offer("*:-*", options);
    if (!operands.empty()) offer("*", operands);
  });
  return FillTemplate("completion.bash.in", {{"cases", cases}});
}

std::string Fish(const Command& program) {
  std::string lines = "# fish's completion for harnessgen, from `harnessgen manual fish`.\n";
  Walk(program, {}, [&](const Command& command, const Words& path) {
    // The words so far are exactly the path, or for an option begin with it.
    const std::string pattern = fmt::format("^ {}", fmt::join(path, " "));
    const auto complete = [&](const char* ending, const std::string& what, const std::string& help) {
      lines += fmt::format(
          "complete -c {} -n \"string match -qr '{}{}' -- (string join ' ' -- '' (commandline -opc)[2..] '')\" {} -d "
          "{}\n",
          program.name, path.empty() ? "^" : pattern, ending, what, ShellQuote(help));
    };
    for (const Command& sub : command.subcommands) complete(" \\$", "-f -a " + sub.name, sub.summary);
    for (const Option& option : command.options) {
      Words what;
      for (const std::string& spelling : IsPositional(option) ? Words() : option.spellings()) {
        what.push_back(spelling.starts_with("--") ? "-l " + spelling.substr(2) : "-s " + spelling.substr(1));
      }
      if (!option.choices.empty()) what.push_back(fmt::format("-x -a '{}'", fmt::join(option.choices, " ")));
      if (!IsPositional(option) && !std::holds_alternative<bool*>(option.value)) what.emplace_back("-r");
      if (!what.empty()) complete(" ", fmt::to_string(fmt::join(what, " ")), option.help);
    }
  });
  return lines;
}

}  // namespace

Command ManualCommand(Command program) {
  const auto form = std::make_shared<std::string>("man");
  Command command{.name = "manual",
                  .summary = "Print the man page, or the completion script for a shell",
                  .options = {{"form", "FORM", "What to print", form.get(), {"man", "bash", "fish"}}}};
  program.subcommands.push_back(command);
  command.run = [form, program] {
    fmt::print("{}", (*form == "man" ? ManPage : *form == "bash" ? Bash : Fish)(program));
    return 0;
  };
  return command;
}

}  // namespace harnessgen::cli
