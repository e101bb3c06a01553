// ct-fuzz-afl-clang-fast and ct-fuzz-afl-clang-fast++: `harnessgen cc` with the Clang that harnessgen is built on.
#include "harnessgen/ct/cc_command.h"
#include "harnessgen/toolchain/installation.h"

int main(int argc, char** argv) {
  using namespace harnessgen;
  const std::string name = fs::path(argv[0]).filename();
  std::vector<std::string> words = {argv + 1, argv + argc};
  words.insert(words.begin(), LlvmProgram(name.ends_with("++") ? "clang++" : "clang"));
  return cli::Main({.name = name, .run = [&] { return ct::WrapCompiler(words); }}, {});
}
