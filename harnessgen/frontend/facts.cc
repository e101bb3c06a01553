#include "harnessgen/frontend/facts.h"

#include "harnessgen/frontend/library.h"
#include "harnessgen/frontend/names.h"
#include "harnessgen/frontend/origins.h"

namespace harnessgen::frontend {
namespace {

using namespace clang;
using enum Fact::Kind;

// What is done with the value of an expression.
enum Use : uint8_t { kNeither = 0, kRead = 1, kWrite = 2, kBoth = 3 };

bool IsPointer(const Expr& value) { return value.getType()->isPointerType(); }

bool Aborts(const Stmt* statement) {
  if (const auto* block = dyn_cast_or_null<CompoundStmt>(statement)) return Aborts(block->body_back());
  const auto* value = dyn_cast_or_null<Expr>(statement);
  const auto* call = value ? dyn_cast<CallExpr>(value->IgnoreParenCasts()) : nullptr;
  return call && call->getDirectCallee() && call->getDirectCallee()->isNoReturn() && !LeavesInOrder(CalleeName(*call));
}

class FactReader {
 public:
  FactReader(const FunctionDecl& declaration, TypeTable& types, Function& function)
      : context_(declaration.getASTContext()), types_(types), function_(function) {}

  void Visit(const Stmt* statement, Use use = kRead) {
    if (!statement) return;
    if (const auto* value = dyn_cast<Expr>(statement); value && Value(*value, use)) return;
    Control(*statement);
    for (const Stmt* child : LiveChildren(context_, *statement)) Visit(child);
  }

 private:
  void Control(const Stmt& statement) {
    function_.loops |= isa<WhileStmt, ForStmt, GotoStmt, IndirectGotoStmt, CXXForRangeStmt, AsmStmt>(statement);
    if (const auto* x = dyn_cast<IfStmt>(&statement)) Test(x->getCond(), Aborts(x->getThen()) || Aborts(x->getElse()));
    if (const auto* x = dyn_cast<AbstractConditionalOperator>(&statement)) {
      Test(x->getCond(), Aborts(x->getTrueExpr()) || Aborts(x->getFalseExpr()));
    }
    if (const auto* x = dyn_cast<WhileStmt>(&statement)) Test(x->getCond(), false);
    if (const auto* x = dyn_cast<ForStmt>(&statement)) Test(x->getCond(), false);
    if (const auto* x = dyn_cast<DoStmt>(&statement); x && ConstantOf(context_, *x->getCond()) != 0) {
      function_.loops = true;
      Test(x->getCond(), false);
    }
    if (const auto* x = dyn_cast<CaseStmt>(&statement)) Constant(*x->getLHS());
    if (const auto* x = dyn_cast<ReturnStmt>(&statement); x && x->getRetValue())
      Flow(*x->getRetValue(), function_.key + "#r");
    if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
      for (const Decl* declaration : declarations->decls()) {
        const auto* variable = dyn_cast<VarDecl>(declaration);
        if (!variable || !variable->getInit()) continue;
        Flow(*variable->getInit(), SlotOf(*variable));
        if (variable->getType()->isReferenceType()) Visit(variable->getInit(), kBoth);
      }
    }
  }

  // False if its children are still to be visited, as values that are read.
  bool Value(const Expr& value, Use use) {
    if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral>(value)) {
      Constant(value);
    } else if (const auto* x = dyn_cast<ParenExpr>(&value)) {
      Visit(x->getSubExpr(), use);
    } else if (const auto* x = dyn_cast<DeclRefExpr>(&value)) {
      Name(*x, use);
    } else if (const auto* x = dyn_cast<MemberExpr>(&value)) {
      if (const auto* field = dyn_cast<FieldDecl>(x->getMemberDecl())) Access(SlotOf(*field), use);
      if (const auto* method = dyn_cast<CXXMethodDecl>(x->getMemberDecl())) function_.callees.push_back(KeyOf(*method));
      x->isArrow() ? Through(*x->getBase(), use) : Visit(x->getBase(), use);
    } else if (const auto* x = dyn_cast<ArraySubscriptExpr>(&value)) {
      Offset(*x->getBase(), *x->getIdx());
      Through(*x->getBase(), use);
      Visit(x->getIdx());
    } else if (const auto* x = dyn_cast<CastExpr>(&value)) {
      Cast(*x, use);
    } else if (const auto* x = dyn_cast<UnaryOperator>(&value)) {
      Unary(*x, use);
    } else if (const auto* x = dyn_cast<BinaryOperator>(&value)) {
      Binary(*x);
    } else if (const auto* x = dyn_cast<CallExpr>(&value)) {
      Call(*x);
    } else if (const auto* x = dyn_cast<CXXDeleteExpr>(&value)) {
      Freed(*x->getArgument());
    } else {
      if (const auto* x = dyn_cast<CXXConstructExpr>(&value)) function_.callees.push_back(KeyOf(*x->getConstructor()));
      return false;
    }
    return true;
  }

  void Name(const DeclRefExpr& name, Use use) {
    if (const auto* callee = dyn_cast<FunctionDecl>(name.getDecl())) function_.callees.push_back(KeyOf(*callee));
    if (isa<EnumConstantDecl>(name.getDecl())) Constant(name);
    const auto* variable = dyn_cast<VarDecl>(name.getDecl());
    if (variable && variable->getType()->isReferenceType()) Add(use & kWrite ? kWrites : kReads, SlotOf(*variable));
    if (!variable || !variable->hasGlobalStorage()) return;
    Access(SlotOf(*variable), use);
    if (tables_.insert(variable).second) Table(variable->getAnyInitializer(), true);
  }

  // A static variable's initialiser: a named constant, or a table of keywords or of functions.
  void Table(const Stmt* initialiser, bool outermost) {
    const auto* value = dyn_cast_or_null<Expr>(initialiser);
    if (!value) return;
    if (isa<StringLiteral>(value) || (outermost && value->getType()->isArithmeticType())) return Constant(*value);
    if (const auto* name = dyn_cast<DeclRefExpr>(value)) return Name(*name, kNeither);
    for (const Stmt* child : value->children()) Table(child, false);
  }

  void Constant(const Expr& value) {
    constexpr size_t kLongestWord = 64;
    const auto* text = dyn_cast<StringLiteral>(&value);
    if (text && text->getCharByteWidth() == 1 && text->getLength() > 0 && text->getLength() <= kLongestWord) {
      function_.words.push_back(text->getString().str());
    } else if (const std::optional<long double> number = ConstantOf(context_, value)) {
      if (value.getType()->isRealFloatingType()) return function_.reals.push_back(static_cast<double>(*number));
      function_.integers.push_back(static_cast<Ordinal>(*number));
    }
  }

  void Access(const SlotName& slot, Use use) {
    if (use & kRead) Add(kUsed, slot);
    if (use & kWrite) Add(kAssigned, slot);
  }

  // What `pointer` points to is used.
  void Through(const Expr& pointer, Use use) {
    const Expr& bare = *pointer.IgnoreParenImpCasts();
    if (bare.getType()->isArrayType()) return Visit(&bare, use);
    if (use & kRead) AddAll(kReads, pointer);
    if (use & kWrite) AddAll(kWrites, pointer);
    Visit(&pointer);
  }

  // An array counts as assigned wherever its address is taken, so a store to an element is noted apart.
  void Changed(const Expr& place) {
    const auto* element = dyn_cast<ArraySubscriptExpr>(place.IgnoreParens());
    if (element && element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
      AddAll(kWrites, *element->getBase());
  }

  void Offset(const Expr& pointer, const Expr& index) {
    const std::optional<long double> constant = ConstantOf(context_, index);
    if (constant == 0) return;
    for (const Origin& base : OriginsOf(pointer)) {
      Add(kMoved, base.slot);
      if (constant) Add(kIndexedAt, base.slot, "", static_cast<int64_t>(*constant));
      for (const Origin& part : OriginsOf(index))
        Add(part.flow == kScales ? kStrided : kIndexedBy, base.slot, part.slot);
    }
  }

  void Cast(const CastExpr& cast, Use use) {
    const Expr& operand = *cast.getSubExpr();
    if (cast.getCastKind() == CK_BitCast && IsPointer(cast) && !cast.getType()->isVoidPointerType() &&
        !context_.hasSameUnqualifiedType(cast.getType()->getPointeeType(), operand.getType()->getPointeeType())) {
      for (const Origin& origin : OriginsOf(operand))
        Add(kCast, origin.slot, "", types_.Add(cast.getType()->getPointeeType()));
    }
    if (cast.getCastKind() == CK_PointerToBoolean) Test(&operand, false);
    if (cast.getCastKind() == CK_ArrayToPointerDecay) use = kBoth;
    Visit(&operand, cast.getCastKind() == CK_LValueToRValue ? kRead : cast.getCastKind() == CK_ToVoid ? kNeither : use);
  }

  void Unary(const UnaryOperator& unary, Use use) {
    const Expr& operand = *unary.getSubExpr();
    if (unary.getOpcode() == UO_Deref) return Through(operand, use);
    if (unary.getOpcode() == UO_LNot) Test(&operand, false);
    if (unary.getOpcode() == UO_Minus) Constant(unary);
    if (unary.isIncrementDecrementOp() && IsPointer(operand)) AddAll(kMoved, operand);
    const bool element =
        isa<ArraySubscriptExpr>(operand.IgnoreParens()) &&
        !cast<ArraySubscriptExpr>(operand.IgnoreParens())->getBase()->IgnoreParenImpCasts()->getType()->isArrayType();
    if (unary.getOpcode() == UO_AddrOf) return Visit(&operand, element ? kNeither : kBoth);
    if (unary.isIncrementDecrementOp()) Changed(operand);
    Visit(&operand, unary.isIncrementDecrementOp() ? kBoth : kRead);
  }

  void Binary(const BinaryOperator& binary) {
    const Expr &left = *binary.getLHS(), &right = *binary.getRHS();
    const BinaryOperatorKind kind = binary.getOpcode();
    if (binary.isAssignmentOp()) Changed(left);
    if (kind == BO_Assign) {
      for (const Origin& origin : OriginsOf(left)) Flow(right, origin.slot);
    } else if (binary.isLogicalOp() || binary.isEqualityOp()) {
      Test(&binary, false);
    }
    if (binary.isComparisonOp()) {
      Constant(left);
      Constant(right);
      Sign(binary);
    }
    if (binary.isComparisonOp() || ((kind == BO_Sub || kind == BO_SubAssign) && IsPointer(left) == IsPointer(right))) {
      for (const Origin& first : OriginsOf(left)) {
        for (const Origin& second : OriginsOf(right)) {
          const Fact::Kind relation = binary.isEqualityOp() && IsPointer(left) ? kCompared : kOrdered;
          Add(relation, first.slot, second.slot, first.flow == kScales || second.flow == kScales);
          Add(relation, second.slot, first.slot, first.flow == kScales || second.flow == kScales);
        }
      }
    } else if ((binary.isAdditiveOp() || kind == BO_AddAssign || kind == BO_SubAssign) && IsPointer(binary)) {
      IsPointer(left) ? Offset(left, right) : Offset(right, left);
    }
    Visit(&left, kind == BO_Assign ? kWrite : binary.isAssignmentOp() ? kBoth : kRead);
    Visit(&right);
  }

  void Sign(const BinaryOperator& comparison) {
    const BinaryOperatorKind kind = comparison.getOpcode();
    const long double bound = ConstantOf(context_, *comparison.getRHS()).value_or(1);
    if (bound < 0 || (bound == 0 && (kind == BO_LT || kind == BO_GE))) AddAll(kTestedForSign, *comparison.getLHS());
  }

  // `condition` is tested against zero. If `fatal`, the program aborts one way or the other.
  void Test(const Expr* condition, bool fatal) {
    if (!condition || !tested_.insert(condition).second) return;
    const Expr* bare = condition->IgnoreParenCasts();
    if (bare != condition) return Test(bare, fatal);
    const auto* unary = dyn_cast<UnaryOperator>(bare);
    const auto* binary = dyn_cast<BinaryOperator>(bare);
    const auto* call = dyn_cast<CallExpr>(bare);
    if (unary && unary->getOpcode() == UO_LNot) return Test(unary->getSubExpr(), fatal);
    if (call && CalleeName(*call) == "expect") return Test(call->getArg(0), fatal);
    if (binary && (binary->isLogicalOp() || binary->isEqualityOp())) {
      const auto zero = [&](const Expr* side) {
        return binary->isLogicalOp() || IsNull(context_, *side) || ConstantOf(context_, *side) == 0;
      };
      if (zero(binary->getRHS())) Test(binary->getLHS(), fatal);
      if (zero(binary->getLHS())) Test(binary->getRHS(), fatal);
      return;
    }
    for (const Origin& origin : OriginsOf(*bare)) {
      if (origin.flow != kFlows) continue;
      if (IsPointer(*bare)) Add(fatal ? kRequired : kTestedForNull, origin.slot);
      if (bare->getType()->isIntegerType()) Add(kEndsAtZero, origin.slot);
    }
  }

  void Call(const CallExpr& call) {
    const FunctionDecl* callee = call.getDirectCallee();
    const std::string_view name = CalleeName(call);
    if (name.starts_with("Austin__Assume") || name == "hg_note" || call.isUnevaluatedBuiltinCall(context_)) return;
    Visit(call.getCallee());
    if (!callee) AddAll(kReads, *call.getCallee());
    if (!callee && call.getNumArgs() == 1 && NamesDeallocator(*call.getCallee())) return Freed(*call.getArg(0));
    // An operator that is a method has its object as its first argument.
    const unsigned skipped = isa<CXXOperatorCallExpr>(call) && isa_and_nonnull<CXXMethodDecl>(callee);
    for (unsigned index = 0; index < call.getNumArgs(); ++index) {
      const Expr& argument = *call.getArg(index);
      const bool declared = callee && index >= skipped && index - skipped < callee->getNumParams();
      if (declared && IsUsers(*callee) && RolesOf(name).empty()) {
        const SlotName parameter = ParameterSlot(KeyOf(*callee), index - skipped);
        Flow(argument, parameter);
        if (IsPointer(argument)) Add(kPassed, parameter, KeyOf(*callee), Constness(argument));
      } else if (IsPointer(argument)) {
        Foreign(call, index, callee && !declared);
      }
      Visit(&argument, argument.isGLValue() && !argument.getType().isConstQualified() ? kBoth : kRead);
    }
  }

  // A library's hook for free().
  static bool NamesDeallocator(const Expr& callee) {
    const std::vector<Origin> origins = OriginsOf(callee);
    const std::string name = origins.empty() ? "" : StringRef(origins[0].slot).lower();
    const StringRef last = StringRef(name).substr(name.find_last_of(".:/") + 1);
    return last.contains("free") || last.contains("dealloc");
  }

  void Freed(const Expr& pointer) {
    AddAll(kFreed, pointer);
    Visit(&pointer);
  }

  // 0 if what it points to may be written, 2 if that is constant characters, else 1.
  static int64_t Constness(const Expr& pointer) {
    const QualType pointee = pointer.getType()->getPointeeType();
    if (!pointee.isConstQualified()) return 0;
    return pointee->isSpecificBuiltinType(BuiltinType::Char_S) || pointee->isSpecificBuiltinType(BuiltinType::Char_U)
               ? 2
               : 1;
  }

  // A pointer goes to the system's libraries, or to a function that is not known until the call.
  void Foreign(const CallExpr& call, unsigned index, bool variadic) {
    const Expr& argument = *call.getArg(index);
    const std::string_view roles = RolesOf(CalleeName(call));
    const bool text = call.getDirectCallee() &&
                      (Constness(argument) == 2 || (variadic && argument.getType()->getPointeeType()->isCharType()));
    const char role = index < roles.size() ? roles[index] : text ? 's' : '-';
    if (role == 'f') return AddAll(kFreed, argument);
    if (role != 'w') AddAll(kReads, argument);
    if (role == 'w' || role == 'a' || (role == '-' && Constness(argument) == 0)) AddAll(kWrites, argument);
    if (role == 's' || role == 'a') AddAll(kString, argument);
    if ((role == 'r' || role == '-') && call.getDirectCallee()) AddAll(kEscapes, argument);
    const size_t length = roles.find('n');
    for (const Origin& origin : OriginsOf(argument)) {
      if (role == 't') Add(kEndsAtZero, origin.slot + '*');
      const bool bytes = !argument.IgnoreParenImpCasts()->getType()->getPointeeOrArrayElementType()->isRecordType();
      if (role != '-' && bytes) Add(kMoved, origin.slot);
      if (role == 's' || length >= call.getNumArgs()) continue;
      for (const Origin& size : OriginsOf(*call.getArg(length)))
        Add(kSizedBy, origin.slot, size.slot, size.flow == kScales);
    }
  }

  void Flow(const Expr& value, const SlotName& to) {
    for (const Origin& origin : OriginsOf(value)) {
      Add(origin.flow, origin.slot, origin.addressed ? to + '*' : to);
      if (origin.addressed) Add(kFlows, to + '*', origin.slot);
    }
  }

  void Add(Fact::Kind kind, SlotName slot, std::string other = "", int64_t number = 0) {
    function_.facts.push_back({kind, std::move(slot), std::move(other), number});
  }
  void AddAll(Fact::Kind kind, const Expr& value) {
    for (const Origin& origin : OriginsOf(value)) {
      if (!origin.addressed) Add(kind, origin.slot);
    }
  }

  const ASTContext& context_;
  TypeTable& types_;
  Function& function_;
  llvm::DenseSet<const void*> tables_, tested_;
};

}  // namespace

void ReadFacts(const FunctionDecl& declaration, TypeTable& types, Function& function) {
  FactReader(declaration, types, function).Visit(declaration.getBody());
  std::ranges::sort(function.callees);
  function.callees.erase(std::ranges::unique(function.callees).begin(), function.callees.end());
}

}  // namespace harnessgen::frontend
