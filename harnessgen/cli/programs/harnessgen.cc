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
  return cli::Main(cli::Program(checks, {campaign::ShowCommand(), campaign::DoctorCommand()}), {argv + 1, argv + argc});
}
