#include "harnessgen/frontend/precision.h"

#include <clang/AST/DeclFriend.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <cfloat>

#include "harnessgen/frontend/names.h"
#include "harnessgen/frontend/parse.h"

namespace harnessgen::frontend {
namespace {

using namespace clang;
using enum Precision;
using enum Edit::Where;

// The functions of <math.h> and <complex.h> that have a form for each precision.
bool IsMathStem(StringRef name) {
  static const llvm::Regex kStems(
      "^(__builtin_)?(c?(a?(sin|cos|tan)h?|exp|log|pow|sqrt)|atan2|sincos|exp2|exp10|expm1|log10|log1p|log2|logb|ilogb|"
      "cbrt|hypot|erfc?|[lt]gamma|ceil|floor|trunc|l?l?round|l?l?rint|nearbyint|fmod|remainder|remquo|modf|frexp|ldexp|"
      "scalbl?n|copysign|nextafter|fdim|fmax|fmin|fma|fabs|[jy][01n]|cabs|carg|creal|cimag|conj)$");
  return kStems.match(name);
}

// The limits of one format stand for those of the other, and what a float cannot hold becomes the nearest that it can.
std::string Literal(StringRef text, Precision precision) {
  static const llvm::Regex kReal(
      "^([0-9']*\\.[0-9']*(e[-+]?[0-9]+)?|[0-9']+e[-+]?[0-9]+|0x[0-9a-f.']+p[-+]?[0-9]+)(f?)$",
      llvm::Regex::IgnoreCase);
  SmallVector<StringRef> parts;
  if (text.size() < 2 || (!llvm::isDigit(text[0]) && text[0] != '.') || !kReal.match(text, &parts)) return text.str();
  std::string digits = parts[1].str();
  std::erase(digits, '\'');
  const bool single = !parts[3].empty();
  const double value = single ? std::strtof(digits.c_str(), nullptr) : std::strtod(digits.c_str(), nullptr);
  if (precision == kLongDouble) return fmt::format("{:a}L", value);
  if (single == (precision == kFloat)) return text.str();
  constexpr std::pair<double, double> kLimits[] = {{FLT_EPSILON, DBL_EPSILON}, {FLT_MIN, DBL_MIN}, {FLT_MAX, DBL_MAX}};
  for (const auto& [narrow, wide] : kLimits) {
    if (value == (single ? narrow : wide)) return single ? fmt::format("{:a}", wide) : fmt::format("{:a}f", narrow);
  }
  if (single) return digits;
  const double held = value == 0 ? 0 : std::clamp<double>(value, FLT_MIN, FLT_MAX);
  return held == value ? digits + 'f' : fmt::format("{:a}f", held);
}

class Rewriter {
 public:
  Rewriter(const ASTContext& context, Tokens& tokens, Precision precision, const std::set<std::string>& defined)
      : context_(context), tokens_(tokens), precision_(precision), defined_(defined), kept_(tokens.size()) {}

  Rewritten Rewrite() {
    Visit(*context_.getTranslationUnitDecl());
    for (const auto& [token, edit] : edits_) {
      if (!kept_[token]) tokens_.Apply(edit);
    }
    for (size_t token = 0; token < tokens_.size(); ++token) {
      const std::string text = tokens_.text(token);
      const auto is_long = [&](size_t other) { return other < tokens_.size() && tokens_.text(other) == "long"; };
      if (kept_[token] || is_long(token - 1) || is_long(token + 1)) continue;
      tokens_.Apply({token, kInstead, Changes(text) ? Keyword() : Literal(text, precision_)});
    }
    return {tokens_.Render(), std::move(snags_), std::move(retyped_)};
  }

 private:
  std::string Keyword() const {
    return precision_ == kFloat ? "float" : precision_ == kDouble ? "double" : "long double";
  }
  bool Changes(StringRef word) const { return (word == "double" || word == "float") && word != Keyword(); }

  // Whether the size or the layout of what it is or points to changes.
  bool Changes(QualType type, int depth = 0) const {
    constexpr int kDeepest = 4;
    if (type.isNull() || type->isDependentType() || depth > kDeepest) return false;
    type = context_.getBaseElementType(type.getCanonicalType()).getUnqualifiedType();
    if (!type->getPointeeType().isNull()) return Changes(type->getPointeeType(), depth + 1);
    const auto part_changes = [&](QualType part) { return Changes(part, depth + 1); };
    if (const auto* function = type->getAs<FunctionProtoType>()) {
      return part_changes(function->getReturnType()) || llvm::any_of(function->param_types(), part_changes);
    }
    const RecordDecl* record = type->getAsRecordDecl();
    if (!record) return type->isRealFloatingType() && Changes(StringRef(type.getAsString()));
    return IsUsers(*record) &&
           llvm::any_of(record->fields(), [&](const FieldDecl* x) { return part_changes(x->getType()); });
  }

  void Keep(SourceRange range) {
    const std::optional<size_t> first = tokens_.Find(range.getBegin()), last = tokens_.Find(range.getEnd());
    for (size_t token = first.value_or(1); first && token <= last.value_or(0); ++token) kept_[token] = true;
  }

  bool InLibrary(const FunctionDecl& function) const {
    if (!IsUsers(function)) return !function.getTemplateInstantiationPattern() && !isa<CXXMethodDecl>(function);
    return !function.isDefined() && !function.isTemplated() && !isa<CXXMethodDecl>(function) &&
           !function.isTemplateInstantiation() && !defined_.contains(KeyOf(function));
  }

  // Two overloads or specialisations that differ only in precision would become one. The one that changes is left.
  void KeepIfTwin(const NamedDecl& declaration, const auto& siblings) {
    const auto spell = [&](const NamedDecl& x) {
      std::string text;
      llvm::raw_string_ostream out(text);
      x.getNameForDiagnostic(out, context_.getPrintingPolicy(), false);
      const FunctionDecl* function = x.getAsFunction();
      return function ? text + ' ' + function->getType().getCanonicalType().getAsString() : text;
    };
    const auto rewritten = [&](const std::string& text) {
      SmallVector<StringRef> words;
      llvm::SplitString(text, words, " <>(),*&[]");
      std::string result;
      for (size_t i = 0; i < words.size(); ++i) {
        const bool changes = Changes(words[i]) && (i == 0 || words[i - 1] != "long");
        result += (changes ? Keyword() : words[i].str()) + ' ';
        result.append(words[i].end(), i + 1 < words.size() ? words[i + 1].begin() : text.data() + text.size());
      }
      std::erase(result, ' ');
      return result;
    };
    const std::string own = spell(declaration);
    if (!StringRef(own).contains("double") && !StringRef(own).contains("float")) return;
    for (const NamedDecl* sibling : siblings) {
      const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(sibling);
      if (instance && !instance->isExplicitInstantiationOrSpecialization()) continue;
      if (spell(*sibling) != own && rewritten(spell(*sibling)) == rewritten(own)) Keep(declaration.getSourceRange());
    }
  }

  void Visit(const Decl& declaration) {
    if (!isa<TranslationUnitDecl, LinkageSpecDecl>(declaration) && (declaration.isImplicit() || !IsUsers(declaration)))
      return;
    if (isa<StaticAssertDecl>(declaration)) Keep(declaration.getSourceRange());
    if (const auto* x = dyn_cast<FriendDecl>(&declaration); x && x->getFriendDecl()) Visit(*x->getFriendDecl());
    if (const auto* x = dyn_cast<TemplateDecl>(&declaration); x && x->getTemplatedDecl()) Visit(*x->getTemplatedDecl());
    if (const auto* x = dyn_cast<VarDecl>(&declaration)) Visit(x->getInit());
    if (const auto* x = dyn_cast<ClassTemplateSpecializationDecl>(&declaration)) {
      KeepIfTwin(*x, x->getSpecializedTemplate()->specializations());
      if (!x->isExplicitSpecialization()) return;
    }
    if (const auto* x = dyn_cast<FunctionDecl>(&declaration)) return VisitFunction(*x);
    if (const auto* scope = dyn_cast<DeclContext>(&declaration)) {
      for (const Decl* inner : scope->decls()) Visit(*inner);
    }
  }

  void VisitFunction(const FunctionDecl& function) {
    if (InLibrary(function)) Keep(function.getSourceRange());
    if (const FunctionTemplateDecl* primary = function.getPrimaryTemplate()) {
      std::vector<const FunctionDecl*> written(primary->spec_begin(), primary->spec_end());
      std::erase_if(written, [](const FunctionDecl* x) { return x->isTemplateInstantiation(); });
      KeepIfTwin(function, written);
    } else if (context_.getLangOpts().CPlusPlus) {
      KeepIfTwin(function, function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName()));
    }
    if (!function.doesThisDeclarationHaveABody()) return;
    for (const Stmt* part : CodeOf(function)) Visit(part);
  }

  void Visit(const Stmt* statement) {
    if (!statement || !seen_.insert(statement).second) return;
    if (const auto* x = dyn_cast<DeclRefExpr>(statement)) Rename(*x);
    if (const auto* x = dyn_cast<CallExpr>(statement); x && x->getDirectCallee()) Call(*x, *x->getDirectCallee());
    if (const auto* x = dyn_cast<VAArgExpr>(statement)) Keep(x->getWrittenTypeInfo()->getTypeLoc().getSourceRange());
    if (const auto* x = dyn_cast<GenericSelectionExpr>(statement)) {
      for (const TypeSourceInfo* type : x->getAssocTypeSourceInfos()) {
        if (type) Keep(type->getTypeLoc().getSourceRange());
      }
    }
    if (const auto* x = dyn_cast<Expr>(statement); isa<DeclRefExpr, MemberExpr, ExplicitCastExpr>(statement)) {
      if (x->getType()->isRealFloatingType() && Changes(x->getType()))
        retyped_.push_back(PlaceOf(context_, x->getBeginLoc()));
    }
    if (ReadsBits(*statement)) Note(*statement, "it works on the bits of a real");
    for (const Stmt* child : statement->children()) Visit(child);
  }

  // The name of a maths function in the new precision; empty for any other function.
  std::string MathName(const FunctionDecl& function) const {
    if (!function.getIdentifier() || !InLibrary(function)) return "";
    const StringRef name = function.getName();
    const bool single = !IsMathStem(name) && name.ends_with("f");
    if (!IsMathStem(name.drop_back(single))) return "";
    return name.drop_back(single).str() + (precision_ == kFloat ? "f" : precision_ == kDouble ? "" : "l");
  }

  // A qualified name has an overload for each precision.
  void Rename(const DeclRefExpr& reference) {
    const auto* function = dyn_cast<FunctionDecl>(reference.getDecl());
    const std::optional<size_t> token = tokens_.Find(reference.getLocation());
    if (!function || !token || reference.hasQualifier() || function->isInStdNamespace()) return;
    std::string name = MathName(*function);
    if (name.empty()) return;
    // Old code declares the functions that it uses by itself, and so not their other forms.
    if (IsUsers(*function->getFirstDecl()) && !name.starts_with("__builtin_")) name = "__builtin_" + name;
    edits_.emplace_back(*token, Edit{*token, kInstead, name});
  }

  void Call(const CallExpr& call, const FunctionDecl& callee) {
    if (!InLibrary(callee) || !MathName(callee).empty() || CalleeName(call).starts_with("hg_") ||
        CalleeName(call).starts_with("Austin__Assume")) {
      return;
    }
    const auto shared = [&](QualType type) { return !type->isRealFloatingType() && Changes(type); };
    bool shares = shared(call.getType());
    for (unsigned i = 0; i < call.getNumArgs(); ++i) {
      const Expr& argument = *call.getArg(i);
      shares |= shared(argument.getType());
      const std::optional<size_t> first = tokens_.Find(argument.getBeginLoc()),
                                  last = tokens_.Find(argument.getEndLoc());
      const bool printed = StringRef(CalleeName(call)).contains("printf") && argument.getType()->isRealFloatingType();
      if (!printed || precision_ != kLongDouble || !Changes(argument.getType()) || !first || !last) continue;
      edits_.emplace_back(*first, Edit{*first, kBefore, "(double)("});
      edits_.emplace_back(*first, Edit{*last, kAfter, ")"});
    }
    if (shares)
      Note(call,
           fmt::format("it shares memory that holds reals with {}, which no source defines", callee.getNameAsString()));
  }

  // Through a union, a cast of a pointer, or a copy between a real and an integer.
  bool ReadsBits(const Stmt& statement) const {
    const auto whole = [&](QualType type) {
      return !type.isNull() && !type->isDependentType() && context_.getBaseElementType(type)->isIntegerType() &&
             !type->isCharType();
    };
    const auto pun = [&](QualType from, QualType to) {
      return !from.isNull() && from->isRealFloatingType() && Changes(from) && whole(to);
    };
    if (const auto* x = dyn_cast<MemberExpr>(&statement)) {
      const auto* record = dyn_cast<RecordDecl>(x->getMemberDecl()->getDeclContext());
      // A union with several more members is a variant, and no view of the same bits.
      return record && record->isUnion() && std::distance(record->field_begin(), record->field_end()) <= 3 &&
             x->getType()->isRealFloatingType() && llvm::any_of(record->fields(), [&](const FieldDecl* other) {
               return pun(x->getType(), other->getType()->isRecordType() && !Changes(other->getType())
                                            ? context_.IntTy
                                            : other->getType()) &&
                      context_.getTypeSize(other->getType()) == context_.getTypeSize(x->getType());
             });
    }
    if (const auto* x = dyn_cast<ExplicitCastExpr>(&statement)) {
      return pun(x->getSubExpr()->getType()->getPointeeType(), x->getType()->getPointeeType());
    }
    const auto* call = dyn_cast<CallExpr>(&statement);
    if (!call || CalleeName(*call) != "memcpy" || call->getNumArgs() < 2) return false;
    const QualType to = call->getArg(0)->IgnoreParenCasts()->getType()->getPointeeType();
    const QualType from = call->getArg(1)->IgnoreParenCasts()->getType()->getPointeeType();
    return pun(from, to) || pun(to, from);
  }

  void Note(const Stmt& statement, std::string reason) {
    snags_.push_back({PlaceOf(context_, statement.getBeginLoc()), std::move(reason)});
  }

  const ASTContext& context_;
  Tokens& tokens_;
  const Precision precision_;
  const std::set<std::string>& defined_;
  std::vector<bool> kept_;                      // For each token, that it stays as it is.
  std::vector<std::pair<size_t, Edit>> edits_;  // Each is made unless that token is kept.
  std::vector<Snag> snags_;
  std::vector<Place> retyped_;
  llvm::DenseSet<const Stmt*> seen_;
};

}  // namespace

Rewritten ChangePrecision(const Source& source, Precision precision, const std::set<std::string>& defined) {
  Rewritten rewritten;
  Parse(source, [&](const ASTContext& context, Tokens& tokens) {
    rewritten = Rewriter(context, tokens, precision, defined).Rewrite();
  });
  return rewritten;
}

}  // namespace harnessgen::frontend
