#include "harnessgen/frontend/names.h"

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

namespace harnessgen::frontend {

using namespace clang;

namespace {

// Sets a name with no linkage apart from the same name in other files.
std::string FilePrefix(const NamedDecl& declaration) {
  if (declaration.isExternallyVisible()) return "";
  const SourceManager& sources = declaration.getASTContext().getSourceManager();
  return sources.getFileEntryRefForID(sources.getMainFileID())->getName().str() + ':';
}

// A jump can enter it, whatever the condition around it says.
bool HasLabel(const Stmt* statement) {
  if (!statement || isa<SwitchStmt>(statement)) return false;
  return isa<LabelStmt, SwitchCase>(statement) || llvm::any_of(statement->children(), HasLabel);
}

}  // namespace

std::string KeyOf(const FunctionDecl& function) {
  std::string key = FilePrefix(function) + function.getQualifiedNameAsString();
  const bool overloadable = function.getASTContext().getLangOpts().CPlusPlus && !function.isExternC();
  return overloadable ? key + ' ' + function.getType().getCanonicalType().getAsString() : key;
}

SlotName SlotOf(const VarDecl& variable) {
  const auto* function = dyn_cast_or_null<FunctionDecl>(variable.getParentFunctionOrMethod());
  if (!function || variable.hasExternalStorage())
    return FilePrefix(variable) + "::" + variable.getQualifiedNameAsString();
  const auto* parameter = dyn_cast<ParmVarDecl>(&variable);
  if (parameter) return ParameterSlot(KeyOf(*function), parameter->getFunctionScopeIndex());
  return KeyOf(*function) + '/' + variable.getNameAsString();
}

SlotName SlotOf(const FieldDecl& field) {
  const std::string name = field.getIdentifier() ? field.getNameAsString() : std::to_string(field.getFieldIndex());
  return QualType(field.getASTContext().getCanonicalTagType(field.getParent())).getAsString() + '.' + name;
}

std::string_view CalleeName(const CallExpr& call) {
  const FunctionDecl* callee = call.getDirectCallee();
  if (!callee || !callee->getIdentifier()) return "";
  StringRef name = callee->getName();
  name.consume_front("__builtin_");
  return {name.data(), name.size()};
}

bool IsUsers(const Decl& declaration) {
  const SourceManager& sources = declaration.getASTContext().getSourceManager();
  const SourceLocation location = declaration.getLocation();
  return location.isValid() && !sources.isInSystemHeader(sources.getExpansionLoc(location));
}

Place PlaceOf(const ASTContext& context, SourceLocation location) {
  const SourceManager& sources = context.getSourceManager();
  const PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(location));
  return place.isValid() ? Place{place.getFilename(), place.getLine(), place.getColumn()} : Place{};
}

std::string TextOf(const ASTContext& context, const Expr& expression) {
  constexpr size_t kLongest = 160;
  const CharSourceRange range = CharSourceRange::getTokenRange(expression.getSourceRange());
  std::string text = Lexer::getSourceText(range, context.getSourceManager(), context.getLangOpts()).str();
  if (text.empty()) {
    llvm::raw_string_ostream out(text);
    expression.printPretty(out, nullptr, context.getPrintingPolicy());
  }
  SmallVector<StringRef> words;
  llvm::SplitString(text, words);
  text = llvm::join(words, " ");
  return text.size() > kLongest ? text.substr(0, text.rfind(' ', kLongest)) + " ..." : text;
}

Ordinal ToOrdinal(const llvm::APSInt& value) {
  const llvm::APSInt word = value.extOrTrunc(64);
  return value.isSigned() ? Ordinal{word.getSExtValue()} : Ordinal{word.getZExtValue()};
}

std::optional<long double> ConstantOf(const ASTContext& context, const Expr& expression) {
  Expr::EvalResult result;
  if (expression.isInstantiationDependent() || expression.getType().isNull() || !expression.getType()->isScalarType() ||
      !expression.EvaluateAsRValue(result, context) || result.HasSideEffects) {
    return {};
  }
  if (result.Val.isInt()) return static_cast<long double>(ToOrdinal(result.Val.getInt()));
  if (!result.Val.isFloat()) return {};
  llvm::APFloat real = result.Val.getFloat();
  bool inexact = false;
  real.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &inexact);
  return real.convertToDouble();
}

bool IsNull(const ASTContext& context, const Expr& expression) {
  return expression.IgnoreParenCasts()->isNullPointerConstant(const_cast<ASTContext&>(context),
                                                              Expr::NPC_ValueDependentIsNotNull) != Expr::NPCK_NotNull;
}

std::pair<Relation, const char*> RelationOf(BinaryOperatorKind kind) {
  switch (kind) {
    case BO_EQ:
      return {Relation::kEqual, "eq"};
    case BO_NE:
      return {Relation::kNotEqual, "ne"};
    case BO_LT:
      return {Relation::kLess, "lt"};
    case BO_LE:
      return {Relation::kLessEqual, "le"};
    case BO_GT:
      return {Relation::kGreater, "gt"};
    default:
      return {Relation::kGreaterEqual, "ge"};
  }
}

SmallVector<const Stmt*> CodeOf(const FunctionDecl& function) {
  SmallVector<const Stmt*> code;
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function)) {
    for (const CXXCtorInitializer* initialiser : constructor->inits()) {
      if (initialiser->isWritten()) code.push_back(initialiser->getInit());
    }
  }
  if (function.getBody()) code.push_back(function.getBody());
  return code;
}

SmallVector<const Stmt*> LiveChildren(const ASTContext& context, const Stmt& statement) {
  using Children = SmallVector<const Stmt*>;
  const auto choose = [&](const Expr* condition, const Stmt* yes, const Stmt* no) -> std::optional<Children> {
    const std::optional<long double> value = condition ? ConstantOf(context, *condition) : std::nullopt;
    if (!value || HasLabel(*value != 0 ? no : yes)) return {};
    return Children{*value != 0 ? yes : no};
  };
  const auto pick = [&]() -> std::optional<Children> {
    if (isa<UnaryExprOrTypeTraitExpr, ConstantExpr, CXXNoexceptExpr, CXXTypeidExpr, OffsetOfExpr, AsmStmt>(statement)) {
      return Children{};
    }
    if (const auto* x = dyn_cast<GenericSelectionExpr>(&statement); x && !x->isResultDependent()) {
      return Children{x->getResultExpr()};
    }
    if (const auto* x = dyn_cast<ChooseExpr>(&statement); x && !x->isConditionDependent()) {
      return Children{x->getChosenSubExpr()};
    }
    if (const auto* x = dyn_cast<CallExpr>(&statement); x && x->isUnevaluatedBuiltinCall(context)) return Children{};
    if (const auto* x = dyn_cast<CaseStmt>(&statement)) return Children{x->getSubStmt()};
    if (const auto* x = dyn_cast<LambdaExpr>(&statement)) return Children{x->getBody()};
    if (const auto* x = dyn_cast<CXXForRangeStmt>(&statement)) return Children{x->getRangeInit(), x->getBody()};
    if (const auto* x = dyn_cast<CXXRewrittenBinaryOperator>(&statement)) {
      return Children{x->getDecomposedForm().LHS, x->getDecomposedForm().RHS};
    }
    if (const auto* x = dyn_cast<IfStmt>(&statement); x && !x->getInit()) {
      return choose(x->getCond(), x->getThen(), x->getElse());
    }
    if (const auto* x = dyn_cast<ConditionalOperator>(&statement)) {
      return choose(x->getCond(), x->getTrueExpr(), x->getFalseExpr());
    }
    const auto* declarations = dyn_cast<DeclStmt>(&statement);
    if (!declarations) return {};
    Children initialisers;
    for (const Decl* declaration : declarations->decls()) {
      const auto* variable = dyn_cast<VarDecl>(declaration);
      if (variable && variable->hasLocalStorage() && !variable->isConstexpr())
        initialisers.push_back(variable->getInit());
    }
    return initialisers;
  };
  Children children = pick().value_or(Children(statement.children()));
  llvm::erase(children, nullptr);
  return children;
}

}  // namespace harnessgen::frontend
