// Parses one source with Clang.
#pragma once

#include <clang/AST/AST.h>

#include "harnessgen/frontend/tokens.h"
#include "harnessgen/toolchain/sources.h"

namespace harnessgen::frontend {

// `read` runs inside Clang, and must not throw. Throws, with Clang's diagnostics, if the source does not compile.
using UnitCallback = std::function<void(const clang::ASTContext&, Tokens&)>;
void Parse(const Source& source, const UnitCallback& read);

}  // namespace harnessgen::frontend
