// Reads the calls that AUSTIN's, ct-fuzz's and harnessgen's own annotations leave in a function's body.
#pragma once

#include <clang/AST/AST.h>

#include "harnessgen/spec/program.h"

namespace harnessgen::frontend {

// Also notes the assertions that the function opens with. Returns a message, with its place, for each annotation that
// is malformed.
std::vector<std::string> ReadAnnotations(const clang::FunctionDecl& declaration, Function& function);

}  // namespace harnessgen::frontend
