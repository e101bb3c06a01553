#include "harnessgen/frontend/decisions.h"

#include <fmt/format.h>

#include <set>

#include "harnessgen/frontend/names.h"

namespace harnessgen::frontend {
namespace {

using namespace clang;
using enum DecisionProbe::Kind;

// One that a long double holds exactly.
bool IsReal(QualType type) { return !type.isNull() && type->isRealFloatingType() && !type->isFloat128Type(); }

// The name of a function of the C library, less the letter for its type.
StringRef Stem(StringRef name, std::initializer_list<StringRef> stems) {
  name.consume_front("__tg_");
  const auto* const found = llvm::find_if(stems, [&](StringRef stem) {
    return name == stem || (name.drop_back() == stem && (name.back() == 'f' || name.back() == 'l'));
  });
  return found == stems.end() ? "" : *found;
}

// How a call rounds, and which of its arguments.
std::optional<std::pair<std::string, unsigned>> RoundingOf(const CallExpr& call) {
  const StringRef stem = Stem(CalleeName(call), {"floor", "ceil", "trunc", "modf", "round", "lround", "llround", "rint",
                                                 "lrint", "llrint", "nearbyint", "signbit", "copysign", "atan2"});
  const unsigned argument = stem == "copysign";
  if (stem.empty() || call.getNumArgs() <= argument || !IsReal(call.getArg(argument)->getType())) return {};
  const StringRef direction = stem.contains("sign") || stem == "atan2" ? "sign"
                              : stem.ends_with("int")                  ? "rint"
                              : stem == "modf"                         ? "trunc"
                                                                       : stem.ltrim('l');
  return std::pair("hg_fp_" + direction.str(), argument);
}

bool Classifies(StringRef name) {
  return !Stem(name.ltrim('_'), {"isnan", "isinf", "isinf_sign", "isfinite", "finite", "isnormal", "isgreater",
                                 "isless", "isgreaterequal", "islessequal", "islessgreater", "isunordered"})
              .empty();
}

bool DecidesUnseen(const CallExpr& call) {
  const auto orders = {"sort",        "stable_sort", "partial_sort",  "nth_element", "min_element", "max_element",
                       "lower_bound", "upper_bound", "binary_search", "equal_range", "is_sorted",   "minmax_element",
                       "find",        "count",       "unique",        "equal"};
  if (!Stem(CalleeName(call), {"fmod", "remainder", "remquo", "ilogb", "frexp", "fpclassify"}).empty()) return true;
  return call.getDirectCallee()->isInStdNamespace() && llvm::is_contained(orders, CalleeName(call)) &&
         llvm::any_of(call.arguments(), [](const Expr* argument) {
           const std::string type = argument->getType().getCanonicalType().getAsString();
           return StringRef(type).contains("double") || StringRef(type).contains("float");
         });
}

// The expressions that a statement takes as true or false.
SmallVector<const Expr*> TruthValues(const Stmt& statement) {
  if (const auto* x = dyn_cast<CastExpr>(&statement); x && x->getCastKind() == CK_FloatingToBoolean)
    return {x->getSubExpr()};
  if (const auto* x = dyn_cast<UnaryOperator>(&statement); x && x->getOpcode() == UO_LNot) return {x->getSubExpr()};
  if (const auto* x = dyn_cast<BinaryOperator>(&statement); x && x->isLogicalOp()) return {x->getLHS(), x->getRHS()};
  if (const auto* x = dyn_cast<IfStmt>(&statement); x && !x->getConditionVariable()) return {x->getCond()};
  if (const auto* x = dyn_cast<WhileStmt>(&statement)) return {x->getCond()};
  if (const auto* x = dyn_cast<DoStmt>(&statement)) return {x->getCond()};
  if (const auto* x = dyn_cast<ForStmt>(&statement)) return {x->getCond()};
  if (const auto* x = dyn_cast<ConditionalOperator>(&statement)) return {x->getCond()};
  return {};
}

}  // namespace

// Looks through one instance.
class RealDecisions::Finder {
 public:
  Finder(const ASTContext& context, const Tokens& tokens) : context_(context), tokens_(tokens) {}

  void Visit(const Stmt& statement) {
    const auto* call = dyn_cast<CallExpr>(&statement);
    const StringRef callee = call ? CalleeName(*call) : "";
    if (callee.starts_with("hg_") || callee.starts_with("Austin__Assume")) return;
    if (const auto* x = dyn_cast<BinaryOperator>(&statement); x && (x->isRelationalOp() || x->isEqualityOp()))
      Compare(*x);
    if (isa<CXXOperatorCallExpr, CXXRewrittenBinaryOperator>(statement)) Veto(statement);
    if (const auto* x = dyn_cast<CastExpr>(&statement); x && x->getCastKind() == CK_FloatingToIntegral) Convert(*x);
    if (!callee.empty() && !isa<CXXMemberCallExpr>(call) && IsLibrarys(*call->getDirectCallee())) Call(*call);
    for (const Expr* value : TruthValues(statement)) {
      // A variable that a condition declares has only its name to put a probe around.
      if (value) value = value->IgnoreParenImpCasts();
      const auto* name = dyn_cast_or_null<DeclRefExpr>(value);
      if (!value || !IsReal(value->getType()) || (name && name->getLocation() == name->getDecl()->getLocation()))
        continue;
      Add(*value, {kComparison, {Relation::kNotEqual, Operands::kReal}, {}, Truth() + "hg_fp_ne({}, (", "), 0)"});
    }
    const auto* lambda = dyn_cast<LambdaExpr>(&statement);
    if (!lambda || !lambda->isGenericLambda()) {
      for (const Stmt* child : LiveChildren(context_, statement)) Visit(*child);
    } else if (const auto made = lambda->getDependentCallOperator()->specializations(); llvm::hasSingleElement(made)) {
      if ((*made.begin())->getBody()) Visit(*(*made.begin())->getBody());
    }
  }

  std::map<Key, DecisionProbe> found;
  std::set<Key> vetoed;  // Comparisons that are not of numbers.

 private:
  static bool IsLibrarys(const FunctionDecl& function) {
    return !IsUsers(function) || (function.getBuiltinID() != 0 && !function.isDefined());
  }
  std::string Truth() const { return context_.getLangOpts().CPlusPlus ? "(bool)" : ""; }

  void Compare(const BinaryOperator& comparison) {
    const QualType type = comparison.getLHS()->getType();
    if (type->isIntegralOrUnscopedEnumerationType()) return;
    const std::optional<size_t> sign = tokens_.Find(comparison.getOperatorLoc());
    if (!IsReal(type) || !IsReal(comparison.getRHS()->getType()) || !sign) return Veto(comparison);
    const auto [relation, name] = RelationOf(comparison.getOpcode());
    Add(comparison,
        {kComparison, {relation, Operands::kReal}, {}, fmt::format("{}hg_fp_{}({{}}, (", Truth(), name), "))", sign},
        comparison.getOperatorLoc());
  }

  // A conversion of what is whole already decides nothing.
  void Convert(const CastExpr& conversion) {
    const Expr& value = *conversion.getSubExpr();
    const auto* call = dyn_cast<CallExpr>(value.IgnoreParenImpCasts());
    if (!IsReal(value.getType()) || !IsReal(value.IgnoreParenImpCasts()->getType()) || (call && RoundingOf(*call)))
      return;
    Add(value, {kRounding, kSteps, {}, "hg_fp_step({}, hg_fp_trunc, (", "))"}, {}, &conversion);
  }

  void Call(const CallExpr& call) {
    const bool cxx = context_.getLangOpts().CPlusPlus;
    if (const auto rounding = RoundingOf(call)) {
      const Expr& value = *call.getArg(rounding->second);
      const std::string cast = '(' + value.getType().getCanonicalType().getUnqualifiedType().getAsString() + ')';
      if (!IsReal(value.IgnoreParenImpCasts()->getType())) return;
      const std::string before = cxx ? fmt::format("hg_fp_argument({{}}, {}, (", rounding->first)
                                     : fmt::format("{0}hg_fp_step({{}}, {1}, {0}(", cast, rounding->first);
      Add(value, {kRounding, kSteps, {}, before, "))"}, call.getBeginLoc(), &call);
    } else if (Classifies(CalleeName(call))) {
      Add(call, {kClass, {}, {}, (call.getType()->isBooleanType() ? Truth() : "") + "hg_fp_is({}, ", ")"});
    } else if (!Reduce(call) && DecidesUnseen(call)) {
      Add(call, {kCall, {.purpose = Purpose::kValue}, {}, "((void)hg_fp_call({}), ", ")"});
    }
  }

  // fmod and remainder round the quotient of their operands. False for any other call.
  bool Reduce(const CallExpr& call) {
    const StringRef stem = Stem(CalleeName(call), {"fmod", "remainder", "drem"});
    const std::optional<Key> key = KeyOf(call, kRounding);
    if (stem.empty() || call.getNumArgs() != 2 || !IsReal(call.getType()) || !key) return false;
    const bool cxx = context_.getLangOpts().CPlusPlus;
    const std::string cast = '(' + call.getType().getCanonicalType().getUnqualifiedType().getAsString() + ')';
    const size_t slot = 2 * std::get<0>(*key);
    DecisionProbe probe{kRemainder,
                        kSteps,
                        {},
                        fmt::format("{}({{}}, hg_fp_{}, {}, ", cxx ? "hg_fp_remainder" : cast + "hg_fp_rest",
                                    stem == "fmod" ? "trunc" : "rint", slot),
                        ")"};
    for (const unsigned i : {0, 1}) {
      const std::optional<Key> operand = KeyOf(*call.getArg(i), kRounding);
      if (!operand || !call.getArg(i)->IgnoreUnlessSpelledInSource()->getType()->isArithmeticType()) return false;
      probe.inner.push_back({std::get<0>(*operand), Edit::Where::kBefore,
                             cxx ? fmt::format(" hg_fp_operand({}, (", slot + i)
                                 : fmt::format(" {0}hg_fp_hold({1}, {0}(", cast, slot + i)});
      probe.inner.push_back({std::get<1>(*operand), Edit::Where::kAfter, "))"});
    }
    Add(call, std::move(probe));
    return true;
  }

  std::optional<Key> KeyOf(const Stmt& expression, DecisionProbe::Kind kind) const {
    const std::optional<size_t> first = tokens_.Find(expression.getBeginLoc()),
                                last = tokens_.Find(expression.getEndLoc());
    return first && last ? std::optional(Key(*first, *last, kind)) : std::nullopt;
  }

  void Veto(const Stmt& expression) {
    if (const std::optional<Key> key = KeyOf(expression, kComparison)) vetoed.insert(*key);
  }

  // `shown` is what the user is told of, if that is more than the probe is around.
  void Add(const Expr& value, DecisionProbe probe, SourceLocation at = {}, const Expr* shown = nullptr) {
    const std::optional<Key> key = KeyOf(value, probe.kind);
    if (!key || ConstantOf(context_, value)) return;
    probe.source = {PlaceOf(context_, at.isValid() ? at : value.getBeginLoc()),
                    TextOf(context_, shown ? *shown : value)};
    found.emplace(*key, std::move(probe));
  }

  static inline const Site kSteps{Relation::kGreater, Operands::kReal, Purpose::kValue};

  const ASTContext& context_;
  const Tokens& tokens_;
};

RealDecisions::RealDecisions(const std::vector<const FunctionDecl*>& instances, const Tokens& tokens)
    : tokens_(&tokens) {
  std::set<Key> vetoed;
  std::map<Key, size_t> counts;
  for (const FunctionDecl* instance : instances) {
    if (instance->getNameAsString().starts_with(kSpecPrefix)) return;
    Finder finder(instance->getASTContext(), tokens);
    for (const Stmt* part : CodeOf(*instance)) finder.Visit(*part);
    for (const auto& [key, probe] : finder.found) ++counts[key];
    probes_.merge(finder.found);
    vetoed.merge(finder.vetoed);
  }
  // A comparison's probe can take integers too. Any other would change an instance that has no real there.
  std::erase_if(probes_, [&](const auto& entry) {
    return entry.second.sign ? vetoed.contains(entry.first) : counts[entry.first] < instances.size();
  });
}

std::vector<const DecisionProbe*> RealDecisions::At(const Stmt& expression) const {
  std::vector<const DecisionProbe*> probes;
  if (probes_.empty() || !isa<Expr>(expression)) return probes;
  const std::optional<size_t> first = tokens_->Find(expression.getBeginLoc()),
                              last = tokens_->Find(expression.getEndLoc());
  if (!first || !last) return probes;
  for (const DecisionProbe::Kind kind : {kComparison, kClass, kRounding, kRemainder, kCall}) {
    if (const auto found = probes_.find({*first, *last, kind}); found != probes_.end())
      probes.push_back(&found->second);
  }
  return probes;
}

bool RealDecisions::Tests(const Stmt& expression) const {
  return llvm::any_of(At(expression), [](const DecisionProbe* probe) { return probe->kind <= kClass; });
}

}  // namespace harnessgen::frontend
