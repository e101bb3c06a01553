#include "harnessgen/cli/check.h"
#include "harnessgen/deps/check.h"

int main(int argc, char** argv) {
  using namespace harnessgen;
  const std::vector<cli::Check> checks = {
      // One to a line.
      deps::MakeCheck(),
  };
  return cli::Main(cli::Program(checks), {argv + 1, argv + argc});
}
