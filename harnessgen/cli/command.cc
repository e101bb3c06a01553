#include "harnessgen/cli/command.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <type_traits>

#include "harnessgen/toolchain/error.h"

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
  root.set_version_flag("--version", program.name + " " HARNESSGEN_VERSION);
  Declare(root, program);
  try {
    root.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return root.exit(error) == 0 ? 0 : 2;
  }
  const Command* command = &program;
  const CLI::App* app = &root;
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
  return command->run();
}

}  // namespace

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
