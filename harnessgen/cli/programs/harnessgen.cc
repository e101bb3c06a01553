#include "harnessgen/campaign/tools.h"
#include "harnessgen/cli/check.h"
#include "harnessgen/cover/check.h"
#include "harnessgen/ct/check.h"
#include "harnessgen/deps/check.h"
#include "harnessgen/fp/check.h"

int main(int argc, char** argv) {
  using namespace harnessgen;
  const std::vector<cli::Check> checks = {
      // One to a line.
      cover::MakeCheck(),
      ct::MakeCheck(),
      fp::MakeCheck(),
      deps::MakeCheck(),
  };
  cli::Command program = cli::Program(checks);
  program.subcommands.push_back(campaign::ShowCommand());
  program.subcommands.push_back(campaign::DoctorCommand());
  return cli::Main(program, {argv + 1, argv + argc});
}
