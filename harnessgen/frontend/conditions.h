// Finds in an assumption what can hold by construction: ranges, and which pointers are null.
#pragma once

#include <clang/AST/AST.h>

#include "harnessgen/spec/annotation.h"

namespace harnessgen::frontend {

// The input that an expression names, or nothing. With `any_index`, casts, `&` and subscripts are looked through.
Path PathOf(const clang::ASTContext& context, const clang::Expr& value, bool any_index = false);

// Annotations of the kinds kRange, kNull and kNotNull that every input which meets `condition` meets too.
std::vector<Annotation> Implications(const clang::ASTContext& context, const clang::Expr& condition);

}  // namespace harnessgen::frontend
