#include "harnessgen/frontend/origins.h"

#include "harnessgen/frontend/names.h"

namespace harnessgen::frontend {
namespace {

using namespace clang;
using enum Fact::Kind;
using Origins = std::vector<Origin>;

Origins With(Fact::Kind flow, Origins origins, const Origins& more = {}) {
  constexpr size_t kMost = 8;  // A long sum says nothing about any of its terms.
  origins.insert(origins.end(), more.begin(), more.end());
  if (origins.size() > kMost) origins.resize(kMost);
  for (Origin& origin : origins) origin.flow = std::max(origin.flow, flow);
  return origins;
}

Origins Pointees(const Expr& pointer) {
  Origins origins = OriginsOf(pointer);
  for (Origin& origin : origins) origin = {origin.addressed ? origin.slot : origin.slot + '*'};
  return origins;
}

Origins OfBinary(const BinaryOperator& binary) {
  const Expr &left = *binary.getLHS(), &right = *binary.getRHS();
  if (binary.isAssignmentOp()) return OriginsOf(left);
  if (binary.isCommaOp()) return OriginsOf(right);
  if (binary.getType()->isPointerType())
    return With(kDerives, OriginsOf(left.getType()->isPointerType() ? left : right));
  if (!left.getType()->isIntegerType()) return {};
  switch (binary.getOpcode()) {
    case BO_Add:
    case BO_Sub:
      return With(kDerives, OriginsOf(left), OriginsOf(right));
    case BO_Mul:
      return With(kScales, OriginsOf(left), OriginsOf(right));
    case BO_Div:
    case BO_Shl:
    case BO_Shr:
      return With(kScales, OriginsOf(left));
    case BO_Rem:
      return With(kDerives, OriginsOf(right));
    default:
      return {};
  }
}

Origins OfUnary(const UnaryOperator& unary) {
  const Expr& operand = *unary.getSubExpr()->IgnoreParens();
  if (unary.getOpcode() == UO_Deref) return unary.getType()->isFunctionType() ? OriginsOf(operand) : Pointees(operand);
  if (unary.isIncrementDecrementOp() || unary.getOpcode() == UO_Extension) return OriginsOf(operand);
  if (unary.getOpcode() != UO_AddrOf) return {};
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(&operand))
    return With(kDerives, OriginsOf(*element->getBase()));
  Origins origins = OriginsOf(operand);
  for (Origin& origin : origins) origin.addressed = operand.getType()->isScalarType();
  return origins;
}

}  // namespace

Origins OriginsOf(const Expr& value) {
  const Expr* bare = value.IgnoreParenCasts();
  if (const auto* x = dyn_cast<DeclRefExpr>(bare); x && isa<VarDecl>(x->getDecl()))
    return {{SlotOf(*cast<VarDecl>(x->getDecl()))}};
  if (const auto* x = dyn_cast<MemberExpr>(bare); x && isa<FieldDecl>(x->getMemberDecl())) {
    return {{SlotOf(*cast<FieldDecl>(x->getMemberDecl()))}};
  }
  if (const auto* x = dyn_cast<ArraySubscriptExpr>(bare)) return Pointees(*x->getBase());
  if (const auto* x = dyn_cast<UnaryOperator>(bare)) return OfUnary(*x);
  if (const auto* x = dyn_cast<BinaryOperator>(bare)) return OfBinary(*x);
  if (const auto* x = dyn_cast<OpaqueValueExpr>(bare); x && x->getSourceExpr()) return OriginsOf(*x->getSourceExpr());
  if (const auto* x = dyn_cast<AbstractConditionalOperator>(bare)) {
    return With(kFlows, OriginsOf(*x->getTrueExpr()), OriginsOf(*x->getFalseExpr()));
  }
  if (const auto* x = dyn_cast<CallExpr>(bare); x && x->getDirectCallee() && IsUsers(*x->getDirectCallee())) {
    return {{KeyOf(*x->getDirectCallee()) + "#r"}};
  }
  return {};
}

}  // namespace harnessgen::frontend
