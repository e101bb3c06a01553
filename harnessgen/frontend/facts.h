// Reads from a function's body what it does with its variables, whom it calls, and which constants it mentions.
#pragma once

#include "harnessgen/frontend/types.h"

namespace harnessgen::frontend {

void ReadFacts(const clang::FunctionDecl& declaration, TypeTable& types, Function& function);

}  // namespace harnessgen::frontend
