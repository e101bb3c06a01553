#include "harnessgen/frontend/probes.h"

#include <clang/AST/Attr.h>
#include <fmt/format.h>

#include "harnessgen/frontend/names.h"

namespace harnessgen::frontend {
namespace {

using namespace clang;
using enum Edit::Where;

// How a probe takes operands of one type.
struct Flavour {
  Operands operands;
  char suffix;
  std::string cast;  // To the type that the comparison is made in.
};

std::optional<Flavour> FlavourOf(const ASTContext& context, QualType type) {
  if (type->isPointerType()) return Flavour{Operands::kPointer, 'p', "(const volatile void *)"};
  if (const auto* enumeration = type->getAs<EnumType>()) type = enumeration->getDecl()->getIntegerType();
  const BuiltinType* builtin = type.isNull() ? nullptr : type->getAs<BuiltinType>();
  if (!builtin || builtin->isPlaceholderType() || type->isDependentType()) return {};
  const std::string cast = '(' + builtin->getName(context.getPrintingPolicy()).str() + ')';
  if (type->isRealFloatingType() && !type->isFloat128Type()) {
    return Flavour{Operands::kReal, context.getTypeSize(type) > 64 ? 'l' : 'd', cast};
  }
  if (!type->isIntegerType() || context.getTypeSize(type) > 64) return {};
  return type->isSignedIntegerType() ? Flavour{Operands::kSigned, 's', cast} : Flavour{Operands::kUnsigned, 'u', cast};
}

class Planner {
 public:
  Planner(const FunctionDecl& function, const Tokens& tokens, const RealDecisions& decisions, Probing probing,
          uint32_t first_site)
      : context_(function.getASTContext()),
        tokens_(tokens),
        decisions_(decisions),
        probing_(probing),
        first_site_(first_site),
        generic_(function.isDependentContext()),
        branch_(function.getNameAsString().starts_with(kSpecPrefix) ? Purpose::kValue : Purpose::kBranch) {}

  void Visit(const Stmt* statement) {
    // An initialiser that fills several elements is in the tree once for each.
    if (!statement || !seen_.insert(statement).second) return;
    const bool decided = Decide(*statement);
    if (const auto* call = dyn_cast<CallExpr>(statement); call && Call(*call)) return;
    if (probing_.conditions && Control(*statement)) return;
    if (const auto* binary = dyn_cast<BinaryOperator>(statement); binary && probing_.conditions && !decided) {
      if (binary->isLogicalOp()) return Condition(binary, branch_);
      if (binary->isComparisonOp() && (ConstantOf(context_, *binary) || Comparison(*binary, Purpose::kValue, false)))
        return;
      Divisor(*binary);
    }
    // The address just past an array is a valid one.
    if (const auto* unary = dyn_cast<UnaryOperator>(statement); unary && unary->getOpcode() == UO_AddrOf) {
      addressed_.insert(unary->getSubExpr()->IgnoreParens());
    }
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(statement)) Index(*subscript);
    if (const auto* lambda = dyn_cast<LambdaExpr>(statement); lambda && lambda->isGenericLambda())
      return VisitDecisions(lambda->getBody());
    for (const Stmt* child : LiveChildren(context_, *statement)) Visit(child);
  }

  // For code that can have no probes but those on reals.
  void VisitDecisions(const Stmt* statement) {
    Decide(*statement);
    for (const Stmt* child : LiveChildren(context_, *statement)) VisitDecisions(child);
  }

  ProbePlan Finish() { return std::move(plan_); }

 private:
  // Adds the probes on reals that go around an expression. True if it is a comparison that has one.
  bool Decide(const Stmt& statement) {
    bool compares = false;
    for (const DecisionProbe* probe : decisions_.At(statement)) {
      compares |= probe->sign.has_value();
      if (!decided_.insert(probe).second) continue;
      Wrap(cast<Expr>(statement), fmt::format(fmt::runtime(probe->before), Number()), probe->after);
      llvm::append_range(plan_.edits, probe->inner);
      if (probe->sign) plan_.edits.push_back({*probe->sign, kInstead, "), ("});
      plan_.sites.insert(plan_.sites.end(), {probe->site, FlipSite()});
      plan_.sources.insert(plan_.sources.end(), 2, probe->source);
    }
    return compares;
  }

  // Statements and operators that decide on a condition. False for anything else.
  bool Control(const Stmt& statement) {
    const Expr* condition = nullptr;
    const Stmt* body = nullptr;  // Of a loop.
    if (const auto* x = dyn_cast<IfStmt>(&statement); x && !x->isConstexpr() && !x->isConsteval()) {
      condition = x->getConditionVariable() ? nullptr : x->getCond();
    } else if (const auto* x = dyn_cast<ConditionalOperator>(&statement)) {
      condition = x->getCond();
    } else if (const auto* x = dyn_cast<WhileStmt>(&statement)) {
      std::tie(condition, body) = std::pair(x->getConditionVariable() ? nullptr : x->getCond(), x->getBody());
    } else if (const auto* x = dyn_cast<ForStmt>(&statement)) {
      std::tie(condition, body) = std::pair(x->getConditionVariable() ? nullptr : x->getCond(), x->getBody());
    } else if (const auto* x = dyn_cast<DoStmt>(&statement)) {
      std::tie(condition, body) = std::pair(x->getCond(), x->getBody());
    } else if (const auto* x = dyn_cast<SwitchStmt>(&statement); x && !x->getConditionVariable()) {
      Switch(*x);
    } else if (const auto* x = dyn_cast<GotoStmt>(&statement)) {
      if (tokens_.Find(x->getLabel()->getLocation()) < tokens_.Find(x->getGotoLoc())) Step(*x);
    } else if (const auto* x = dyn_cast<IfStmt>(&statement); x && x->getCond()) {
      seen_.insert(x->getCond());
    } else {
      return false;
    }
    const std::optional<long double> constant = condition ? ConstantOf(context_, *condition) : 1;
    if (body && constant.value_or(0) != 0) Step(*body);
    if (!constant) Condition(condition, branch_, body != nullptr);
    if (condition) seen_.insert(condition);
    for (const Stmt* child : LiveChildren(context_, statement)) Visit(child);
    return true;
  }

  void Condition(const Expr* condition, Purpose purpose, bool loop = false, bool negated = false) {
    const Expr* bare = condition->IgnoreUnlessSpelledInSource()->IgnoreParens();
    if (bare != condition && bare->getType() != QualType() && !bare->getType()->isRecordType()) {
      return Condition(bare, purpose, loop, negated);
    }
    if (ConstantOf(context_, *condition)) return;
    if (decisions_.Tests(*condition)) {
      seen_.erase(condition);
      return Visit(condition);
    }
    const auto* unary = dyn_cast<UnaryOperator>(condition);
    const auto* binary = dyn_cast<BinaryOperator>(condition);
    const auto* call = dyn_cast<CallExpr>(condition);
    if (unary && unary->getOpcode() == UO_LNot) return Condition(unary->getSubExpr(), purpose, loop, !negated);
    if (call && CalleeName(*call) == "expect") return Condition(call->getArg(0), purpose, loop, negated);
    if (call && CalleeName(*call).starts_with("hg_")) return;
    // Only what has to be true by itself is an assumption's site.
    const bool alone = !negated && !(binary && binary->getOpcode() == BO_LOr);
    if (purpose == Purpose::kAssumption && !alone) purpose = Purpose::kValue;
    if (binary && (binary->isLogicalOp() || binary->isCommaOp())) {
      binary->isCommaOp() ? Visit(binary->getLHS()) : Condition(binary->getLHS(), purpose, loop, negated);
      if (binary->isCommaOp() ||
          ConstantOf(context_, *binary->getLHS()).value_or(NAN) != (binary->getOpcode() == BO_LOr)) {
        Condition(binary->getRHS(), purpose, loop, negated);
      }
      return;
    }
    loop &= !negated;
    if (binary && binary->isComparisonOp() && Comparison(*binary, purpose, loop)) return;
    Truth(*condition, purpose, loop);
    seen_.erase(condition);
    Visit(condition);
  }

  bool Comparison(const BinaryOperator& comparison, Purpose purpose, bool loop) {
    const Expr &left = *comparison.getLHS(), &right = *comparison.getRHS();
    const std::optional<Flavour> flavour = generic_ ? std::nullopt : FlavourOf(context_, left.getType());
    const std::optional<size_t> sign = tokens_.Find(comparison.getOperatorLoc());
    if (!flavour || !sign || !Editable(comparison) || comparison.getOpcode() == BO_Cmp) return false;
    const auto [relation, name] = RelationOf(comparison.getOpcode());
    const std::string site = Add(comparison, {relation, flavour->operands, purpose, loop}, comparison.getOperatorLoc());
    const std::string probe = fmt::format("hg_{}_{}({}, ", name, flavour->suffix, site);
    // Compilers differ in the order in which they evaluate arguments.
    if (left.HasSideEffects(context_) && right.HasSideEffects(context_)) {
      const std::string first = fmt::format("hg_left_{}", plan_.sites.size());
      Wrap(comparison, fmt::format("{0}__extension__({{ __typeof__({1}0) {2} = {1}(", Boolean(), flavour->cast, first),
           ")); })");
      plan_.edits.push_back({*sign, kInstead, fmt::format("); {}{}, {}(", probe, first, flavour->cast)});
    } else {
      Wrap(comparison, Boolean() + probe + flavour->cast + '(', "))");
      plan_.edits.push_back({*sign, kInstead, "), " + flavour->cast + '('});
    }
    Visit(&left);
    Visit(&right);
    return true;
  }

  // A condition that is no comparison: a number or a pointer that is tested against zero, or a flag.
  void Truth(const Expr& value, Purpose purpose, bool loop) {
    if (!Editable(value)) return;
    const bool flag = generic_ || value.isKnownToHaveBooleanValue();
    if (const std::optional<Flavour> flavour = flag ? std::nullopt : FlavourOf(context_, value.getType())) {
      const std::string site = Add(value, {Relation::kNotEqual, flavour->operands, purpose, loop});
      return Wrap(value, fmt::format("hg_ne_{}({}, {}(", flavour->suffix, site, flavour->cast), "), 0)");
    }
    Wrap(value, fmt::format("hg_flag({}, (", Add(value, {.purpose = purpose, .loop = loop})), ") ? 1 : 0)");
  }

  void Switch(const SwitchStmt& statement) {
    const Expr& selector = *statement.getCond();
    const std::optional<Flavour> flavour = generic_ ? std::nullopt : FlavourOf(context_, selector.getType());
    if (!flavour || !Editable(selector) || ConstantOf(context_, selector)) return;
    std::map<Ordinal, std::pair<Ordinal, std::string>> cases;
    for (const SwitchCase* label = statement.getSwitchCaseList(); label; label = label->getNextSwitchCase()) {
      const auto* one = dyn_cast<CaseStmt>(label);
      if (!one) continue;
      const Expr& last = one->getRHS() ? *one->getRHS() : *one->getLHS();
      cases[ToOrdinal(one->getLHS()->EvaluateKnownConstInt(context_))] = {
          ToOrdinal(last.EvaluateKnownConstInt(context_)), TextOf(context_, *one->getLHS())};
    }
    const std::string site = Add(selector, {Relation::kSwitch, flavour->operands, branch_});
    for (const auto& [low, rest] : cases) {
      plan_.sites.back().cases.push_back({low, rest.first});
      plan_.sources.back().labels.push_back(rest.second);
    }
    if (selector.getType()->isScopedEnumeralType()) {
      return Wrap(selector, "__extension__({ auto hg_selector = (",
                  fmt::format("); hg_switch({}, (long)hg_selector); hg_selector; }})", site));
    }
    Wrap(selector, fmt::format("{0}hg_switch({1}, {0}(", flavour->cast, site), "))");
  }

  // Counts the rounds of a loop that has no condition to count them.
  void Step(const Stmt& body) {
    const std::optional<size_t> first = tokens_.Find(body.getBeginLoc());
    if (!first) return;
    const std::string site = Number();
    plan_.sites.push_back({.purpose = Purpose::kStep, .loop = true});
    plan_.sources.push_back({PlaceOf(context_, body.getBeginLoc())});
    plan_.edits.push_back({*first, kBefore, fmt::format("if (!hg_step({})) {{}} else ", site)});
  }

  void Divisor(const BinaryOperator& binary) {
    const BinaryOperatorKind kind = binary.getOpcode();
    if (!Hazards() || (kind != BO_Div && kind != BO_Rem && kind != BO_DivAssign && kind != BO_RemAssign)) return;
    const Expr& divisor = *binary.getRHS();
    const std::optional<Flavour> flavour = FlavourOf(context_, divisor.getType());
    if (!flavour || !binary.getLHS()->getType()->isIntegerType() || !IsVariableInteger(divisor)) return;
    const std::string site = Add(divisor, {Relation::kEqual, Operands::kSigned, Purpose::kHazard});
    Wrap(divisor, fmt::format("{0}hg_divisor({1}, {0}(", flavour->cast, site), "))");
  }

  void Index(const ArraySubscriptExpr& subscript) {
    if (!Hazards() || addressed_.contains(&subscript) || !IsVariableInteger(*subscript.getIdx())) return;
    const Expr &index = *subscript.getIdx(), &base = *subscript.getBase()->IgnoreParenImpCasts();
    const Site too_high{Relation::kGreaterEqual, Operands::kSigned, Purpose::kHazard};
    const ConstantArrayType* array = context_.getAsConstantArrayType(base.getType());
    const auto* variable = dyn_cast<DeclRefExpr>(&base);
    // A struct that ends in an array of one element is allocated with room for more.
    if (array && array->getSize().ugt(1)) {
      const std::string site = Add(index, too_high);
      Add(index, {Relation::kLess, Operands::kSigned, Purpose::kHazard});
      Wrap(index, fmt::format("hg_index({}, {}, (long)(", site, array->getSize().getZExtValue()), "))");
    } else if (variable && isa<ParmVarDecl>(variable->getDecl()) && base.getType()->isPointerType() &&
               !base.getType().isVolatileQualified()) {
      const std::string name = variable->getDecl()->getNameAsString();
      Wrap(index, fmt::format("hg_element({0}, {1}, sizeof *{1}, (long)(", Add(index, too_high), name), "))");
    }
  }

  // Assumptions, and comparisons that the C library makes. False if the call's children are still to be visited.
  bool Call(const CallExpr& call) {
    const std::string_view name = CalleeName(call);
    const std::optional<size_t> callee = tokens_.Find(call.getCallee()->IgnoreParenImpCasts()->getEndLoc());
    if (!callee) return false;
    if (name == "hg_require") {
      Condition(call.getArg(0), Purpose::kAssumption);
      return true;
    }
    if (name == "Austin__Assume" || name == "Austin__Assume__Init" || name == "Austin__Assume__Array") {
      plan_.edits.push_back({*callee, kInstead, "(void)"});
      for (unsigned i = 1; i < call.getNumArgs() && !name.ends_with("Array"); ++i)
        Assume(*call.getArg(i), name.ends_with("Init"));
      return true;
    }
    const auto compares = {"memcmp", "strcmp", "strncmp", "strcasecmp", "strncasecmp"};
    if (!probing_.conditions || !llvm::is_contained(compares, name) ||
        IsUsers(*call.getDirectCallee()->getMostRecentDecl()) || call.getNumArgs() < 2 || !Editable(*call.getArg(0)) ||
        ConstantOf(context_, call)) {
      return false;
    }
    const std::optional<size_t> first = tokens_.Find(call.getCallee()->IgnoreParenImpCasts()->getBeginLoc());
    for (size_t qualifier = first.value_or(*callee); qualifier < *callee; ++qualifier)
      plan_.edits.push_back({qualifier, kInstead, ""});
    plan_.edits.push_back({*callee, kInstead, fmt::format("hg_{}", name)});
    Wrap(*call.getArg(0), Add(call, {Relation::kEqual, Operands::kBytes, Purpose::kValue}) + ", ", "");
    return false;
  }

  void Assume(const Expr& condition, bool only_first) {
    if (!Editable(condition)) return;
    if (only_first) {
      Wrap(condition,
           fmt::format("hg_require(hg_held({0}) || hg_flag({0}, (", Add(condition, {.purpose = Purpose::kAssumption})),
           ") ? 1 : 0))");
    } else {
      Wrap(condition, "hg_require((", ") ? 1 : 0)");
    }
    Condition(&condition, Purpose::kAssumption);
  }

  bool Hazards() const { return probing_.conditions && probing_.hazards && !generic_; }
  bool IsVariableInteger(const Expr& value) const {
    return value.getType()->isIntegerType() && context_.getTypeSize(value.getType()) <= 64 && Editable(value) &&
           !ConstantOf(context_, value);
  }
  // In C++ a comparison is a bool, which overloads and `auto` can tell from an int.
  std::string Boolean() const { return context_.getLangOpts().CPlusPlus ? "(bool)" : ""; }
  bool Editable(const Expr& value) const {
    return tokens_.Find(value.getBeginLoc()) && tokens_.Find(value.getEndLoc());
  }

  void Wrap(const Expr& value, std::string before, std::string after) {
    plan_.edits.push_back({tokens_.Find(value.getBeginLoc()).value_or(0), kBefore, ' ' + std::move(before)});
    plan_.edits.push_back({tokens_.Find(value.getEndLoc()).value_or(0), kAfter, std::move(after)});
  }

  std::string Number() const { return fmt::format("HG_FIRST_SITE + {}", first_site_ + plan_.sites.size()); }

  // Returns the new site's number, as C.
  std::string Add(const Expr& value, Site site, SourceLocation at = {}) {
    std::string number = Number();
    plan_.sites.push_back(std::move(site));
    plan_.sources.push_back({PlaceOf(context_, at.isValid() ? at : value.getBeginLoc()), TextOf(context_, value)});
    return number;
  }

  const ASTContext& context_;
  const Tokens& tokens_;
  const RealDecisions& decisions_;
  const Probing probing_;
  const uint32_t first_site_;
  const bool generic_;
  const Purpose branch_;
  llvm::DenseSet<const Stmt*> seen_, addressed_;
  llvm::DenseSet<const DecisionProbe*> decided_;
  ProbePlan plan_;
};

}  // namespace

ProbePlan PlanProbes(const FunctionDecl& function, const Tokens& tokens, const RealDecisions& decisions,
                     Probing probing, uint32_t first_site) {
  if (function.hasAttr<NakedAttr>()) return {};
  Planner planner(function, tokens, decisions, probing, first_site);
  for (const Stmt* part : CodeOf(function)) {
    // Only a probe on a real can run while compiling.
    part == function.getBody() && !function.isConstexpr() ? planner.Visit(part) : planner.VisitDecisions(part);
  }
  return planner.Finish();
}

}  // namespace harnessgen::frontend
