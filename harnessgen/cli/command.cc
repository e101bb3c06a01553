#include "harnessgen/cli/command.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>
#include <type_traits>

#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::cli {
namespace {

void AddOption(CLI::App& app, const Option& option) {
  std::visit(
      [&]<typename T>(T* value) {
        if constexpr (std::is_same_v<T, bool>) {
          app.add_flag(option.names, *value, option.help);
        } else {
          CLI::Option* added = app.add_option(option.names, *value, option.help)->type_name(option.value_name);
          if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
          if constexpr (std::is_integral_v<T>) added->check(CLI::NonNegativeNumber.description(""));
          if constexpr (std::is_same_v<T, std::vector<std::string>>) {
            if (option.names.starts_with('-')) added->allow_extra_args(false);
          } else {
            added->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
          }
        }
      },
      option.value);
}

void Declare(CLI::App& app, const Command& command) {
  for (const Option& option : command.options) AddOption(app, option);
  for (const Command& sub : command.subcommands) Declare(*app.add_subcommand(sub.name, sub.summary), sub);
  app.require_subcommand(0, 1);
}

void Apply(const Default& value, const Command& command, CLI::App& app) {
  CLI::Option* option = app.get_option(command.Find(value.option)->spellings().back());
  if (option->count() > 0 || value.words.empty()) return;
  try {
    // The parser would take a word in brackets for a list.
    if (auto* const* list = std::get_if<std::vector<std::string>*>(&command.Find(value.option)->value);
        list && command.Find(value.option)->choices.empty()) {
      **list = value.words;
    } else {
      option->add_result(value.words)->run_callback();
    }
  } catch (const CLI::ParseError& error) {
    throw Error("{}: {}", value.origin, error.what());
  }
}

int Dispatch(const Command& program, std::vector<std::string> arguments) {
  for (const Command& sub : program.subcommands) {
    if (!sub.raw || arguments.empty() || arguments[0] != sub.name) continue;
    sub.after_dashes->assign(arguments.begin() + 1, arguments.end());
    return sub.run();
  }
  const auto dashes = program.raw ? arguments.begin() : std::ranges::find(arguments, "--");
  const std::vector<std::string> rest(dashes + (dashes != arguments.end() && !program.raw), arguments.end());
  arguments.erase(dashes, arguments.end());
  std::ranges::reverse(arguments);

  CLI::App root(program.summary, program.name);
  root.set_version_flag("--version", program.name + ' ' + Version());
  Declare(root, program);
  try {
    root.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return root.exit(error) == 0 ? 0 : 2;
  }
  const Command* command = &program;
  CLI::App* app = &root;
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    command = &*std::ranges::find(command->subcommands, app->get_name(), &Command::name);
  }
  if (!command->run) {
    fmt::print(stderr, "{}", root.help());
    return 2;
  }
  if (command->after_dashes) {
    *command->after_dashes = rest;
  } else if (!rest.empty()) {
    throw Error("{} takes nothing after --", command->name);
  }
  for (const Default& value : command->defaults ? command->defaults() : std::vector<Default>()) {
    if (value.option != "--") Apply(value, *command, *app);
    if (value.option == "--" && rest.empty()) *command->after_dashes = value.words;
  }
  return command->run();
}

}  // namespace

std::vector<std::string> Option::spellings() const {
  std::vector<std::string> spellings;
  std::istringstream list(names);
  for (std::string name; std::getline(list, name, ',');) spellings.push_back(name);
  return spellings;
}

std::string Option::key() const {
  const std::string last = spellings().back();
  return last.substr(last.find_first_not_of('-'));
}

bool Option::Is(std::string_view name) const {
  return std::ranges::any_of(spellings(),
                             [&](const std::string& x) { return x.substr(x.find_first_not_of('-')) == name; });
}

const Option* Command::Find(std::string_view option) const {
  const auto found = std::ranges::find_if(options, [&](const Option& x) { return x.Is(option); });
  return found == options.end() ? nullptr : &*found;
}

int Main(const Command& program, std::vector<std::string> arguments) {
  try {
    return Dispatch(program, std::move(arguments));
  } catch (const std::exception& error) {
    std::fflush(stdout);
    fmt::print(stderr, "{}: error: {}\n", program.name, error.what());
    return 2;
  }
}

}  // namespace harnessgen::cli
