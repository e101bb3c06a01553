// Clang's types, with their layouts, as the plain types of a unit.
#pragma once

#include <clang/AST/AST.h>

#include "harnessgen/spec/program.h"

namespace harnessgen::frontend {

class TypeTable {
 public:
  TypeTable(const clang::ASTContext& context, std::vector<Type>& types) : context_(context), types_(types) {}

  // `example` is an expression of the type, which gives it a spelling if it has no name.
  TypeId Add(clang::QualType type, const std::string& example = "");
  // With @ where a variable's name goes. Empty if the type has no name.
  std::string Spell(clang::QualType type) const;

 private:
  void Describe(clang::QualType type, Type& result);
  void DescribeRecord(const clang::RecordDecl& record, Type& result);
  bool DescribeContainer(const clang::RecordDecl& record, Type& result);
  void AddBases(const clang::CXXRecordDecl& object, Type& result);
  void AddFields(const clang::RecordDecl& record, uint64_t bit_offset, Type& result);

  const clang::ASTContext& context_;
  std::vector<Type>& types_;
  llvm::DenseMap<void*, TypeId> known_;
};

}  // namespace harnessgen::frontend
