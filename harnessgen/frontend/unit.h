// Turns one parsed source into a program of one unit.
#pragma once

#include <clang/AST/AST.h>

#include "harnessgen/frontend/frontend.h"
#include "harnessgen/frontend/tokens.h"

namespace harnessgen::frontend {

// Fills in `program`, whose one unit has its source set. Returns what is wrong with the annotations.
std::vector<std::string> ReadUnit(const clang::ASTContext& context, Tokens& tokens, Probing probing, Program& program);

}  // namespace harnessgen::frontend
