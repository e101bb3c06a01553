#include "harnessgen/frontend/conditions.h"

#include <cmath>

#include "harnessgen/frontend/names.h"

namespace harnessgen::frontend {
namespace {

using namespace clang;
using Note = Annotation::Kind;
using Annotations = std::vector<Annotation>;

Path Extended(Path path, const std::string& step) {
  if (!path.empty()) path.push_back(step);
  return path;
}

// A pointer that the condition follows cannot be null.
void AddFollowed(const ASTContext& context, const Expr& value, Annotations& result) {
  Path path = PathOf(context, value, true);
  for (; path.size() > 1; path.pop_back()) {
    if (path.back() == "*") result.push_back({.kind = Note::kNotNull, .path = {path.begin(), path.end() - 1}});
  }
}

// `variable` stands in the relation `kind` to `other`.
void AddBound(const ASTContext& context, const Expr& variable, BinaryOperatorKind kind, const Expr& other,
              Annotations& result) {
  AddFollowed(context, variable, result);
  const Expr& bare = *variable.IgnoreParenImpCasts();
  const Path path = PathOf(context, bare);
  // What holds for the first element says nothing of the others.
  if (path.empty() || path.back() == "*") return;
  if (bare.getType()->isPointerType()) {
    if (IsNull(context, other) && (kind == BO_EQ || kind == BO_NE))
      result.push_back({.kind = kind == BO_EQ ? Note::kNull : Note::kNotNull, .path = path});
    return;
  }
  const std::optional<long double> bound = ConstantOf(context, other);
  if (!bound || std::isnan(*bound) || !bare.getType()->isArithmeticType()) return;
  Interval range;
  if (kind == BO_EQ || kind == BO_LT || kind == BO_LE) range.high = *bound;
  if (kind == BO_EQ || kind == BO_GT || kind == BO_GE) range.low = *bound;
  range.high_open = kind == BO_LT;
  range.low_open = kind == BO_GT || (kind == BO_NE && *bound == 0 && bare.getType()->isUnsignedIntegerType());
  if (kind == BO_NE && range.low_open) range.low = 0;
  // Compared as unsigned, a negative number is a large one.
  if (bare.getType()->isSignedIntegerType() && variable.getType()->isUnsignedIntegerType()) {
    if (range.high >= std::ldexp(1, static_cast<int>(context.getIntWidth(variable.getType())) - 1)) return;
    range.low = std::max(range.low, 0.0L);
  }
  result.push_back({.kind = Note::kRange, .path = path, .range = range});
}

// The tightest range that a conjunction puts on `path`, if it puts any.
std::optional<Interval> RangeOf(const Annotations& annotations, const Path& path) {
  std::optional<Interval> range;
  for (const Annotation& annotation : annotations) {
    if (annotation.kind != Note::kRange || annotation.path != path) continue;
    const Interval sofar = range.value_or(Interval{});
    range = {std::max(sofar.low, annotation.range.low), std::min(sofar.high, annotation.range.high)};
  }
  return range;
}

Annotations Implied(const ASTContext& context, const Expr& condition, bool holds) {
  const Expr& bare = *condition.IgnoreParenImpCasts();
  const auto* unary = dyn_cast<UnaryOperator>(&bare);
  const auto* binary = dyn_cast<BinaryOperator>(&bare);
  if (unary && unary->getOpcode() == UO_LNot) return Implied(context, *unary->getSubExpr(), !holds);
  Annotations result;
  if (binary && binary->isLogicalOp()) {
    Annotations left = Implied(context, *binary->getLHS(), holds);
    const Annotations right = Implied(context, *binary->getRHS(), holds);
    if ((binary->getOpcode() == BO_LAnd) == holds) {
      left.insert(left.end(), right.begin(), right.end());
      return left;
    }
    for (const Annotation& one : left) {
      const std::optional<Interval> first = RangeOf(left, one.path), second = RangeOf(right, one.path);
      if (!first || !second) continue;
      result.push_back({.kind = Note::kRange,
                        .path = one.path,
                        .range = {std::min(first->low, second->low), std::max(first->high, second->high)}});
    }
  } else if (binary && (binary->isRelationalOp() || binary->isEqualityOp())) {
    // A NaN makes a comparison and its opposite both false.
    if (!holds && binary->getLHS()->getType()->isRealFloatingType()) return {};
    const BinaryOperatorKind kind =
        holds ? binary->getOpcode() : BinaryOperator::negateComparisonOp(binary->getOpcode());
    AddBound(context, *binary->getLHS(), kind, *binary->getRHS(), result);
    AddBound(context, *binary->getRHS(), BinaryOperator::reverseComparisonOp(kind), *binary->getLHS(), result);
  } else if (const Path path = PathOf(context, bare); !path.empty() && bare.getType()->isPointerType()) {
    AddFollowed(context, bare, result);
    result.push_back({.kind = holds ? Note::kNotNull : Note::kNull, .path = path});
  }
  return result;
}

}  // namespace

Path PathOf(const ASTContext& context, const Expr& value, bool any_index) {
  const Expr* bare = any_index ? value.IgnoreParenCasts() : value.IgnoreParenImpCasts();
  if (const auto* name = dyn_cast<DeclRefExpr>(bare)) {
    const auto* variable = dyn_cast<VarDecl>(name->getDecl());
    const auto* parameter = dyn_cast_or_null<ParmVarDecl>(variable);
    if (!parameter) return variable && variable->isFileVarDecl() ? Path{SlotOf(*variable)} : Path{};
    const Path path = {ParameterSlot("", parameter->getFunctionScopeIndex())};
    return parameter->getType()->isReferenceType() ? Extended(path, "*") : path;
  }
  if (const auto* member = dyn_cast<MemberExpr>(bare)) {
    const Path base = PathOf(context, *member->getBase(), any_index);
    return Extended(member->isArrow() ? Extended(base, "*") : base, member->getMemberDecl()->getNameAsString());
  }
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(bare); element && any_index) {
    return Extended(PathOf(context, *element->getBase(), any_index), "*");
  }
  const auto* unary = dyn_cast<UnaryOperator>(bare);
  if (unary && unary->getOpcode() == UO_Deref) return Extended(PathOf(context, *unary->getSubExpr(), any_index), "*");
  return unary && unary->getOpcode() == UO_AddrOf && any_index ? PathOf(context, *unary->getSubExpr(), any_index)
                                                               : Path{};
}

Annotations Implications(const ASTContext& context, const Expr& condition) { return Implied(context, condition, true); }

}  // namespace harnessgen::frontend
