// The names, places and constant values of things in Clang's AST.
#pragma once

#include <clang/AST/AST.h>

#include "harnessgen/spec/program.h"

namespace harnessgen::frontend {

std::string KeyOf(const clang::FunctionDecl& function);
SlotName SlotOf(const clang::VarDecl& variable);
SlotName SlotOf(const clang::FieldDecl& field);

// The function that a call names, or nothing for a call through a pointer. A builtin loses its prefix.
std::string_view CalleeName(const clang::CallExpr& call);

bool IsUsers(const clang::Decl& declaration);

// Where the user sees it: an argument of a macro where it is written, and the macro's body where that is used.
Place PlaceOf(const clang::ASTContext& context, clang::SourceLocation location);
// The expression as the user wrote it, on one line; expanded if it is in the body of a macro.
std::string TextOf(const clang::ASTContext& context, const clang::Expr& expression);

// The value of an integer or real expression that is known when compiling.
std::optional<long double> ConstantOf(const clang::ASTContext& context, const clang::Expr& expression);
Ordinal ToOrdinal(const llvm::APSInt& value);
bool IsNull(const clang::ASTContext& context, const clang::Expr& expression);

// A comparison's relation, and the two letters that its probes are named by.
std::pair<Relation, const char*> RelationOf(clang::BinaryOperatorKind kind);

// The initialisers that a constructor spells out, and then the body.
llvm::SmallVector<const clang::Stmt*> CodeOf(const clang::FunctionDecl& function);

// The parts of a statement that can run: not the operand of sizeof, nor the arm that a constant condition rules out,
// nor the initialiser of a static variable.
llvm::SmallVector<const clang::Stmt*> LiveChildren(const clang::ASTContext& context, const clang::Stmt& statement);

}  // namespace harnessgen::frontend
