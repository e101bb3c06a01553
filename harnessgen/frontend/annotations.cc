#include "harnessgen/frontend/annotations.h"

#include <clang/Basic/SourceManager.h>

#include <set>

#include "harnessgen/frontend/conditions.h"
#include "harnessgen/frontend/names.h"

namespace harnessgen::frontend {
namespace {

using namespace clang;
using Note = Annotation::Kind;

// The numbers that an argument of an example holds, in order.
void Flatten(const ASTContext& context, const Expr* value, std::vector<long double>& numbers) {
  if (!value) return;
  const Expr* bare = value->IgnoreParenCasts();
  const ConstantArrayType* array = context.getAsConstantArrayType(bare->getType());
  const size_t end = numbers.size() + (array ? context.getConstantArrayElementCount(array) : 0);
  if (const std::optional<long double> number = ConstantOf(context, *value)) {
    numbers.push_back(*number);
  } else if (const auto* name = dyn_cast<DeclRefExpr>(bare); name && isa<VarDecl>(name->getDecl())) {
    Flatten(context, cast<VarDecl>(name->getDecl())->getAnyInitializer(), numbers);
  } else if (const auto* text = dyn_cast<StringLiteral>(bare)) {
    for (unsigned i = 0; i < text->getLength(); ++i) numbers.push_back(text->getCodeUnit(i));
  } else {
    for (const Stmt* child : bare->children()) Flatten(context, dyn_cast_or_null<Expr>(child), numbers);
  }
  if (numbers.size() < end) numbers.resize(end);
}

bool Calls(const Stmt* statement, std::string_view name) {
  const auto* call = dyn_cast_or_null<CallExpr>(statement);
  if (call && CalleeName(*call) == name) return true;
  return statement && llvm::any_of(statement->children(), [&](const Stmt* child) { return Calls(child, name); });
}

class Reader {
 public:
  Reader(const ASTContext& context, Function& function) : context_(context), function_(function) {}

  // `always` says that every call of the function gets here, as far as its statements' nesting shows.
  void Visit(const Stmt* statement, bool always) {
    if (!statement) return;
    if (const auto* call = dyn_cast<CallExpr>(statement)) {
      place_ = PlaceOf(context_, call->getBeginLoc());
      const std::string_view name = CalleeName(*call);
      if (name == "hg_note") return Note(*call, always);
      if (name == "hg_require") return Assume(*call->getArg(0), always);
      if (name.starts_with("Austin__Assume")) return Austin(*call, name.ends_with("Array"), always);
    }
    NoteChange(*statement);
    if (const auto* choice = dyn_cast<IfStmt>(statement)) {
      const auto* note = dyn_cast<CallExpr>(choice->getThen());
      always &= Calls(choice->getCond(), "hg_sets_up") || (note && CalleeName(*note) == "hg_note");
    } else if (const auto* loop = dyn_cast<DoStmt>(statement)) {
      always &= ConstantOf(context_, *loop->getCond()) == 0;
    } else {
      always &= isa<CompoundStmt, FullExpr, ParenExpr, CastExpr>(statement);
    }
    for (const Stmt* child : statement->children()) Visit(child, always);
  }

  std::vector<std::string> errors;

 private:
  // An assumption about a variable that has been changed says nothing of the input.
  void NoteChange(const Stmt& statement) {
    const auto* binary = dyn_cast<BinaryOperator>(&statement);
    const auto* unary = dyn_cast<UnaryOperator>(&statement);
    const Expr* changed = binary && binary->isAssignmentOp() ? binary->getLHS()
                          : unary && (unary->isIncrementDecrementOp() || unary->getOpcode() == UO_AddrOf)
                              ? unary->getSubExpr()
                              : nullptr;
    if (const Path path = changed ? PathOf(context_, *changed, true) : Path{}; !path.empty()) changed_.insert(path[0]);
  }

  void Assume(const Expr& condition, bool always) {
    const Expr* written = condition.IgnoreParenImpCasts();
    for (const auto* x = dyn_cast<UnaryOperator>(written); x && x->getOpcode() == UO_LNot;
         x = dyn_cast<UnaryOperator>(written)) {
      const auto* inner = dyn_cast<UnaryOperator>(x->getSubExpr()->IgnoreImpCasts());
      if (!inner || inner->getOpcode() != UO_LNot) break;
      written = inner->getSubExpr()->IgnoreParenImpCasts();
    }
    Add({.kind = Note::kAssumption, .text = TextOf(context_, *written)});
    for (Annotation& implied : always ? Implications(context_, condition) : std::vector<Annotation>{}) {
      if (!changed_.contains(implied.path[0])) Add(std::move(implied));
    }
  }

  void Austin(const CallExpr& call, bool array, bool always) {
    const uint64_t number = Count(call, 0, array ? "the length" : "the number of conditions");
    if (!array && number + 1 != call.getNumArgs()) {
      Complain("the first argument is " + std::to_string(number) + ", but " + std::to_string(call.getNumArgs() - 1) +
               " conditions follow");
    }
    for (unsigned i = 1; i < call.getNumArgs(); ++i) {
      array ? Add({.kind = Note::kArray, .path = Pointer(call, i), .longest = number})
            : Assume(*call.getArg(i), always);
    }
  }

  // A number that is not always a whole input is left to ct's runtime, which compares its values in two calls.
  void Public(const CallExpr& call, bool always) {
    const Expr& value = *call.getArg(1);
    const Path exact = PathOf(context_, value, false);
    if (value.getType()->isArithmeticType() && (!always || exact.empty() || exact.back() == "*")) return;
    const Path path = Input(call, 1);
    const auto* address = dyn_cast<UnaryOperator>(value.IgnoreParenCasts());
    if ((!always && !exact.empty()) || (address && isa<ArraySubscriptExpr>(address->getSubExpr()->IgnoreParens()))) {
      Complain("all that a pointer or struct holds is public or none is; name its public numbers one by one");
    }
    Add({.kind = Note::kPublic, .path = path});
  }

  void Note(const CallExpr& call, bool always) {
    const std::string what = Text(call, 0);
    if (what == "string")
      Add({.kind = Note::kString, .path = Pointer(call, 1), .longest = Count(call, 2, "the longest length")});
    if (what == "output") Add({.kind = Note::kOutput, .path = Pointer(call, 1)});
    if (what == "nullable") Add({.kind = Note::kNullable, .path = Pointer(call, 1)});
    if (what == "public") Public(call, always);
    if (what == "declassify") Add({.kind = Note::kDeclassified, .text = Text(call, 1)});
    if (what == "setup") Add({.kind = Note::kSetUp, .text = Text(call, 1)});
    if (what == "teardown") Add({.kind = Note::kTearDown, .text = Text(call, 1)});
    if (what == "handle")
      Add({.kind = Note::kHandle, .path = Input(call, 1), .text = Text(call, 2), .disposal = Text(call, 3)});
    if (what == "array") {
      Annotation array{.kind = Note::kArray, .path = Pointer(call, 1), .longest = Count(call, 3, "the maximum length")};
      const std::optional<long double> length = ConstantOf(context_, *call.getArg(2));
      if (!length) array.length = Input(call, 2);
      if (length && *length != array.longest) Complain("a constant length has to equal the maximum length");
      Add(std::move(array));
    }
    if (what == "example") {
      Annotation example{.kind = Note::kExample};
      for (unsigned i = 1; i < call.getNumArgs(); ++i)
        Flatten(context_, call.getArg(i), example.example.emplace_back());
      Add(std::move(example));
    }
  }

  static std::string Text(const CallExpr& call, unsigned index) {
    const auto* text = dyn_cast<StringLiteral>(call.getArg(index)->IgnoreParenImpCasts());
    return text ? text->getString().str() : "";
  }

  uint64_t Count(const CallExpr& call, unsigned index, const std::string& what) {
    const std::optional<long double> number = ConstantOf(context_, *call.getArg(index));
    if (number && *number >= 0) return static_cast<uint64_t>(*number);
    Complain(what + ", `" + TextOf(context_, *call.getArg(index)) + "`, has to be a constant that is not negative");
    return 0;
  }

  Path Input(const CallExpr& call, unsigned index) {
    Path path = PathOf(context_, *call.getArg(index), true);
    if (path.empty())
      Complain('`' + TextOf(context_, *call.getArg(index)) + "` is no parameter or global, nor a field of one");
    return path;
  }

  Path Pointer(const CallExpr& call, unsigned index) {
    if (!call.getArg(index)->getType()->isPointerType())
      Complain('`' + TextOf(context_, *call.getArg(index)) + "` is no pointer");
    return Input(call, index);
  }

  void Add(Annotation annotation) {
    annotation.place = place_;
    function_.annotations.push_back(std::move(annotation));
  }
  void Complain(const std::string& message) { errors.push_back(place_.text() + ": malformed annotation: " + message); }

  const ASTContext& context_;
  Function& function_;
  Place place_;
  std::set<std::string> changed_;
};

bool NamesLocal(const Stmt* statement) {
  const auto* name = dyn_cast_or_null<DeclRefExpr>(statement);
  const auto* variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return (variable && variable->isLocalVarDecl()) || (statement && llvm::any_of(statement->children(), NamesLocal));
}

}  // namespace

std::vector<std::string> ReadAnnotations(const FunctionDecl& declaration, Function& function) {
  const ASTContext& context = declaration.getASTContext();
  for (const Stmt* statement : declaration.getBody()->children()) {
    if (isa<DeclStmt, NullStmt>(statement)) continue;
    if (!isa<Expr, DoStmt>(statement) || !Calls(statement, "__assert_fail")) break;
    if (NamesLocal(statement)) continue;
    const unsigned last = context.getSourceManager().getPresumedLineNumber(
        context.getSourceManager().getExpansionRange(statement->getEndLoc()).getEnd());
    for (unsigned line = PlaceOf(context, statement->getBeginLoc()).line; line <= last; ++line)
      function.precondition_lines.push_back(line);
  }
  Reader reader(context, function);
  reader.Visit(declaration.getBody(), true);
  return reader.errors;
}

}  // namespace harnessgen::frontend
