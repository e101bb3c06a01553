#include <clang/Options/Options.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Option/OptTable.h>

#include "harnessgen/frontend/frontend.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::frontend {

std::vector<std::string> ClangFlags(const std::vector<std::string>& flags) {
  using namespace clang;
  using namespace options;
  std::vector<const char*> words;
  words.reserve(flags.size());
  for (const std::string& flag : flags) words.push_back(flag.c_str());
  unsigned missing = 0, missing_count = 0;
  const llvm::opt::InputArgList parsed =
      getDriverOptTable().ParseArgs(words, missing, missing_count, llvm::opt::Visibility(ClangOption));
  if (missing_count > 0) throw Error("the compiler flag {} needs a value", flags[missing]);

  std::vector<std::string> kept;
  for (const llvm::opt::Arg* argument : parsed) {
    const llvm::opt::Option& option = argument->getOption();
    const auto dropped = {OPT_UNKNOWN,      OPT_INPUT,   OPT_o,       OPT_x,
                          OPT_Action_Group, OPT_M_Group, OPT_W_Group, OPT_g_Group};
    const auto prefixes = {"-flto",    "-fsanitize", "-fprofile",         "-ftest-coverage", "--coverage",
                           "-fplugin", "-pedantic",  "-save-temps",       "-fdiagnostics",   "-fopenmp",
                           "-specs",   "-mfpmath",   "-fexcess-precision"};
    if (option.hasFlag(Unsupported) || llvm::any_of(dropped, [&](ID id) { return option.matches(id); }) ||
        llvm::any_of(prefixes, [&](const char* prefix) { return argument->getSpelling().starts_with(prefix); })) {
      continue;
    }
    llvm::opt::ArgStringList rendered;
    argument->render(parsed, rendered);
    kept.insert(kept.end(), rendered.begin(), rendered.end());
  }
  for (const char* lenience :
       {"implicit-function-declaration", "implicit-int", "int-conversion", "return-mismatch",
        "incompatible-function-pointer-types", "incompatible-pointer-types", "c++11-narrowing", "register"}) {
    kept.push_back(std::string("-Wno-") + lenience);
  }
  kept.emplace_back("-w");
  return kept;
}

}  // namespace harnessgen::frontend
