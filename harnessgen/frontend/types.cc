#include "harnessgen/frontend/types.h"

#include <clang/AST/QualTypeNames.h>
#include <clang/AST/RecordLayout.h>

#include "harnessgen/frontend/names.h"

namespace harnessgen::frontend {

using clang::QualType;

std::string TypeTable::Spell(QualType type) const {
  clang::PrintingPolicy policy = context_.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  if (context_.getLangOpts().CPlusPlus) type = clang::TypeName::getFullyQualifiedType(type, context_);
  std::string text;
  llvm::raw_string_ostream out(text);
  type.print(out, policy, "@");
  const llvm::StringRef spelling = text;
  const bool nameless =
      spelling.contains("(unnamed") || spelling.contains("(anonymous") || spelling.contains("(lambda");
  return nameless ? "" : text;
}

TypeId TypeTable::Add(QualType type, const std::string& example) {
  type = type.getUnqualifiedType();
  // A length that another parameter gives means nothing outside the function.
  if (const auto* decayed = type->getAs<clang::DecayedType>()) type = decayed->getDecayedType();
  const auto [known, added] = known_.try_emplace(type.getAsOpaquePtr(), types_.size());
  const TypeId id = known->second;
  if (!added) return id;
  Type result{.spelling = Spell(type), .key = type.getCanonicalType().getAsString()};
  if (result.spelling.empty()) result.spelling = "__typeof__(" + example + ") @";
  types_.push_back(result);
  if (!type->isDependentType() && !type->isUndeducedType() &&
      (!type->isVariablyModifiedType() || type->isPointerType())) {
    Describe(type, result);
  }
  types_[id] = std::move(result);
  return id;
}

void TypeTable::Describe(QualType type, Type& result) {
  using enum Type::Kind;
  const std::string value = "(*(" + Declare(result.spelling, "*") + ")0)";
  if (type->isReferenceType()) {
    result.size = result.alignment = sizeof(void*);
  } else if (!type->isIncompleteType() && !type->isFunctionType()) {
    result.size = context_.getTypeSizeInChars(type).getQuantity();
    result.alignment = context_.getTypeAlignInChars(type).getQuantity();
  }
  if (const auto* atomic = type->getAs<clang::AtomicType>()) type = atomic->getValueType();

  if (type->isVoidType()) {
    result.kind = kVoid;
  } else if (type->isIntegralOrEnumerationType() && result.size <= 16) {
    result.kind = kInteger;
    result.is_signed = type->isSignedIntegerOrEnumerationType();
    result.form = type->isBooleanType()                                            ? Form::kBool
                  : result.size == 16                                              ? Form::kWide
                  : result.key == "char" || result.spelling.starts_with("wchar_t") ? Form::kCharacter
                                                                                   : Form::kPlain;
    if (const auto* enumeration = type->getAs<clang::EnumType>()) {
      result.form = Form::kEnum;
      for (const clang::EnumConstantDecl* label : enumeration->getDecl()->enumerators()) {
        const bool qualified = context_.getLangOpts().CPlusPlus;
        result.labels.push_back(
            {qualified ? label->getQualifiedNameAsString() : label->getNameAsString(), ToOrdinal(label->getInitVal())});
      }
    }
  } else if (type->isRealFloatingType()) {
    result.kind = kReal;
    if (type->isFloat128Type()) result.form = Form::kWide;
  } else if (type->isComplexType()) {
    result.kind = kComplex;
    result.element = Add(type->castAs<clang::ComplexType>()->getElementType());
  } else if (type->isPointerType() || type->isReferenceType()) {
    const QualType pointee = type->getPointeeType();
    result.kind = type->isPointerType() ? kPointer : kReference;
    result.to_const = context_.getBaseElementType(pointee).isConstQualified();
    if (type->isVariablyModifiedType()) result.spelling = "void *@";
    result.element = Add(type->isVariablyModifiedType() ? context_.getBaseElementType(pointee) : pointee, '*' + value);
  } else if (const clang::ArrayType* array = context_.getAsArrayType(type)) {
    result.kind = kArray;
    result.element = Add(array->getElementType(), value + "[0]");
    if (const auto* sized = dyn_cast<clang::ConstantArrayType>(array)) result.count = sized->getSize().getZExtValue();
  } else if (const auto* function = type->getAs<clang::FunctionType>()) {
    result.kind = kFunction;
    result.element = Add(function->getReturnType());
    if (const auto* prototype = dyn_cast<clang::FunctionProtoType>(function)) {
      for (const QualType parameter : prototype->param_types()) result.parameters.push_back(Add(parameter));
      result.variadic = prototype->isVariadic();
    }
  } else if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
    DescribeRecord(*record, result);
  }
}

void TypeTable::DescribeRecord(const clang::RecordDecl& record, Type& result) {
  const auto* object = dyn_cast_or_null<clang::CXXRecordDecl>(record.getDefinition());
  if (record.getName() == "_IO_FILE") {
    result.kind = Type::Kind::kStream;
  } else if (DescribeContainer(record, result)) {
    result.kind = Type::Kind::kContainer;
  } else if (!record.getDefinition() || record.getAccess() == clang::AS_private ||
             record.getAccess() == clang::AS_protected) {
    result.kind = Type::Kind::kOpaque;
  } else if (record.getName() != "__va_list_tag" && !record.isInvalidDecl() && !(object && object->isLambda())) {
    const clang::SourceManager& sources = context_.getSourceManager();
    result.in_header = !sources.isWrittenInMainFile(sources.getExpansionLoc(record.getDefinition()->getLocation()));
    result.is_std = record.isInStdNamespace();
    const bool plain = !object || ((object->isTriviallyCopyable() || (result.is_std && record.getName() == "pair")) &&
                                   object->hasDefaultConstructor() && object->hasTrivialDestructor());
    result.kind = !plain ? Type::Kind::kClass : record.isUnion() ? Type::Kind::kUnion : Type::Kind::kStruct;
    if (plain || (object->isTriviallyCopyable() && !record.isUnion() && !result.is_std))
      AddFields(*record.getDefinition(), 0, result);
    if (!object) return;
    const clang::CXXDestructorDecl* destructor = object->getDestructor();
    result.deletable = !destructor || (destructor->getAccess() == clang::AS_public && !destructor->isDeleted());
    AddBases(*object, result);
  }
}

void TypeTable::AddBases(const clang::CXXRecordDecl& object, Type& result) {
  for (const clang::CXXBaseSpecifier& base : object.bases()) {
    if (base.getAccessSpecifier() != clang::AS_public) continue;
    result.bases.push_back(Add(base.getType()));
    AddBases(*base.getType()->getAsCXXRecordDecl(), result);
  }
}

bool TypeTable::DescribeContainer(const clang::RecordDecl& record, Type& result) {
  const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(&record);
  const llvm::StringRef name = record.getName();
  if (!instance || !record.isInStdNamespace()) return false;
  if (name == "optional" || name == "unique_ptr") {
    result.holding = name == "optional" ? Type::Holding::kOptional : Type::Holding::kOwner;
  } else if (name != "basic_string" && name != "vector" && name != "basic_string_view" && name != "span") {
    return false;
  }
  result.element = Add(instance->getTemplateArgs()[0].getAsType());
  return true;
}

void TypeTable::AddFields(const clang::RecordDecl& record, uint64_t bit_offset, Type& result) {
  const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
  if (const auto* object = dyn_cast<clang::CXXRecordDecl>(&record)) {
    for (const clang::CXXBaseSpecifier& base : object->bases()) {
      const clang::CXXRecordDecl* parent = base.getType()->getAsCXXRecordDecl();
      if (base.getAccessSpecifier() != clang::AS_public && !parent->isEmpty()) result.kind = Type::Kind::kClass;
      AddFields(*parent, bit_offset + context_.toBits(layout.getBaseClassOffset(parent)), result);
    }
  }
  const std::string object = "((" + Declare(result.spelling, "*") + ")0)->";
  for (const clang::FieldDecl* field : record.fields()) {
    if (field->isBitField() && !field->getIdentifier()) continue;
    if (field->getAccess() == clang::AS_private || field->getAccess() == clang::AS_protected) {
      result.kind = Type::Kind::kClass;
    }
    // The fields of an anonymous member are reached through the enclosing object.
    const std::string example =
        field->getIdentifier() ? object + field->getNameAsString() : '*' + object.substr(0, object.size() - 2);
    const clang::Expr* width = field->getBitWidth();
    result.fields.push_back({.name = field->getNameAsString(),
                             .type = Add(field->getType(), example),
                             .bit_offset = bit_offset + layout.getFieldOffset(field->getFieldIndex()),
                             .bit_width = width ? static_cast<unsigned>(ConstantOf(context_, *width).value_or(0)) : 0,
                             .slot = SlotOf(*field)});
  }
}

}  // namespace harnessgen::frontend
