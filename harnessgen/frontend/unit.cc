#include "harnessgen/frontend/unit.h"

#include <clang/AST/DeclFriend.h>

#include "harnessgen/frontend/annotations.h"
#include "harnessgen/frontend/facts.h"
#include "harnessgen/frontend/names.h"
#include "harnessgen/frontend/probes.h"

namespace harnessgen::frontend {
namespace {

using namespace clang;

std::string NameOf(const NamedDecl& declaration) {
  PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name;
  llvm::raw_string_ostream out(name);
  declaration.getNameForDiagnostic(out, policy, true);
  return name;
}

bool IsHidden(const Decl* member) {
  return member && (member->getAccess() == AS_private || member->getAccess() == AS_protected ||
                    IsHidden(dyn_cast<CXXRecordDecl>(member->getDeclContext())));
}

// Whether spelling the type takes a name that is private to some class.
bool NamesHidden(QualType type) {
  if (const auto* alias = type->getAs<TypedefType>()) return IsHidden(alias->getDecl());
  if (!type->getPointeeType().isNull()) return NamesHidden(type->getPointeeType());
  const TagDecl* tag = type->getAsTagDecl();
  const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(tag);
  const auto hidden = [](const TemplateArgument& x) {
    return x.getKind() == TemplateArgument::Type && NamesHidden(x.getAsType());
  };
  return IsHidden(tag) || (instance && llvm::any_of(instance->getTemplateArgs().asArray(), hidden));
}

std::string ObstacleOf(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  if (IsHidden(method)) return "it is not public";
  if ((method && NamesHidden(function.getASTContext().getCanonicalTagType(method->getParent()))) ||
      NamesHidden(function.getReturnType()) ||
      llvm::any_of(function.parameters(), [](const ParmVarDecl* x) { return NamesHidden(x->getType()); }))
    return "it has a type that is not public";
  if (isa<CXXDestructorDecl>(function)) return "it is a destructor, which the tests of its class's methods call";
  if (isa<CXXConstructorDecl>(function) && method->getParent()->isAbstract()) return "its class is abstract";
  if (function.isVariadic()) return "it takes a variable number of arguments";
  return function.isConsteval() ? "it runs only while compiling" : "";
}

class UnitReader {
 public:
  UnitReader(const ASTContext& context, Tokens& tokens, Probing probing, Program& program)
      : context_(context),
        tokens_(tokens),
        probing_(probing),
        program_(program),
        unit_(program.units[0]),
        types_(context, unit_.types) {}

  void Visit(const DeclContext& scope) {
    for (const Decl* declaration : scope.decls()) {
      if (const auto* linkage = dyn_cast<LinkageSpecDecl>(declaration)) Visit(*linkage);
      if (declaration->isImplicit() || !IsUsers(*declaration)) continue;
      if (const auto* x = dyn_cast<FriendDecl>(declaration); x && x->getFriendDecl()) declaration = x->getFriendDecl();
      if (const auto* x = dyn_cast<FunctionDecl>(declaration)) Add(*x);
      if (const auto* x = dyn_cast<VarDecl>(declaration)) Add(*x);
      if (const auto* x = dyn_cast<FunctionTemplateDecl>(declaration); x && x->isCanonicalDecl()) {
        for (const FunctionDecl* instance : x->specializations()) Add(*instance);
      }
      if (const auto* x = dyn_cast<ClassTemplateDecl>(declaration); x && x->isCanonicalDecl()) {
        for (const CXXRecordDecl* instance : x->specializations()) {
          AddDefaultConstructor(*instance);
          Visit(*instance);
        }
      }
      if (const auto* x = dyn_cast<CXXRecordDecl>(declaration)) AddDefaultConstructor(*x);
      if (isa<NamespaceDecl, CXXRecordDecl>(declaration)) Visit(*cast<DeclContext>(declaration));
    }
  }

  std::vector<std::string> Finish() {
    for (const auto& [pattern, instances] : bodies_) Read(*pattern, instances);
    unit_.probed = tokens_.Render();
    unit_.headers = tokens_.headers();
    unit_.system_headers = tokens_.system_headers();
    unit_.includes_annotations = tokens_.includes_annotations();
    return errors_;
  }

 private:
  void Add(const FunctionDecl& function) {
    if (function.isDependentContext() || function.isInvalidDecl()) return;
    unit_.declared.emplace(NameOf(function), ExpressionOf(function));
    if (!function.doesThisDeclarationHaveABody() || !function.getBody() || function.isDefaulted()) return;
    const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
    std::vector<const FunctionDecl*>& instances = bodies_[pattern && pattern->getBody() ? pattern : &function];
    if (!llvm::is_contained(instances, &function)) instances.push_back(&function);
  }

  // One that the compiler writes has no body to be read.
  void AddDefaultConstructor(const CXXRecordDecl& record) {
    if (!record.isCompleteDefinition() || record.isDependentContext() || record.isAbstract() ||
        !record.getIdentifier() || NamesHidden(context_.getCanonicalTagType(&record)))
      return;
    const auto defaulted = [](const CXXConstructorDecl* x) {
      return x->isDefaultConstructor() && x->isDefaulted() && !x->isDeleted() && x->getAccess() == AS_public;
    };
    const bool implicit = record.needsImplicitDefaultConstructor() && !record.hasUninitializedReferenceMember();
    if (!implicit && llvm::none_of(record.ctors(), defaulted)) return;
    const std::string name = NameOf(record) + "::" + record.getNameAsString();
    unit_.declared.emplace(name, "");
    program_.functions.push_back({.name = name,
                                  .key = name,
                                  .expression = "new " + Declare(types_.Spell(context_.getCanonicalTagType(&record))),
                                  .result = types_.Add(context_.getPointerType(context_.getCanonicalTagType(&record))),
                                  .in_header = true,
                                  .role = Function::Role::kConstructor});
  }

  void Add(const VarDecl& variable) {
    if (!variable.isFileVarDecl() || variable.isTemplated() || variable.getType().isConstant(context_) ||
        variable.getType()->isReferenceType() || variable.getAccess() == AS_private ||
        variable.getAccess() == AS_protected) {
      return;
    }
    const Global global{NameOf(variable), SlotOf(variable), types_.Add(variable.getType(), NameOf(variable)),
                        !variable.isExternallyVisible(), variable.getAnyInitializer() != nullptr};
    const auto earlier = std::ranges::find(unit_.globals, global.slot, &Global::slot);
    (earlier == unit_.globals.end() ? unit_.globals.emplace_back() : *earlier) = global;
  }

  // The cast chooses among overloads.
  std::string ExpressionOf(const FunctionDecl& function) const {
    const auto* method = dyn_cast<CXXMethodDecl>(&function);
    const QualType owner = method ? QualType(context_.getCanonicalTagType(method->getParent())) : QualType();
    if (isa<CXXConstructorDecl>(function)) return "new " + Declare(types_.Spell(owner));
    std::string name = NameOf(function);
    const bool overloaded =
        context_.getLangOpts().CPlusPlus &&
        !function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName()).isSingleResult();
    if (method && method->isInstance()) return function.getNameAsString();  // Its arguments are cast.
    if (!overloaded) return name;
    return "static_cast<" + Declare(types_.Spell(context_.getPointerType(function.getType()))) + ">(&" + name + ')';
  }

  // One body, and the functions that are made from it: itself, or the instances of a template.
  void Read(const FunctionDecl& pattern, const std::vector<const FunctionDecl*>& instances) {
    const uint32_t first = program_.sites.size();
    const RealDecisions decisions = probing_.decisions ? RealDecisions(instances, tokens_) : RealDecisions();
    ProbePlan plan = PlanProbes(*instances[0], tokens_, decisions, probing_, first);
    const auto differs = [&](const FunctionDecl* other) {
      return PlanProbes(*other, tokens_, decisions, probing_, first).edits != plan.edits;
    };
    if (std::any_of(instances.begin() + 1, instances.end(), differs))
      plan = PlanProbes(pattern, tokens_, decisions, probing_, first);
    for (const Edit& edit : plan.edits) tokens_.Apply(edit);
    llvm::append_range(program_.sites, plan.sites);
    llvm::append_range(program_.site_sources, plan.sources);
    for (const FunctionDecl* instance : instances) {
      Function& function = program_.functions.emplace_back(Describe(*instance));
      function.first_site = first;
      function.end_site = program_.sites.size();
      ReadFacts(*instance, types_, function);
      llvm::append_range(errors_, ReadAnnotations(*instance, function));
    }
  }

  Function Describe(const FunctionDecl& declaration) {
    const SourceManager& sources = context_.getSourceManager();
    const SourceLocation at = sources.getExpansionLoc(declaration.getLocation());
    Function function{.name = NameOf(declaration),
                      .key = KeyOf(declaration),
                      .expression = ExpressionOf(declaration),
                      .place = PlaceOf(context_, at),
                      .last_line = PlaceOf(context_, declaration.getEndLoc()).line,
                      .result = types_.Add(ResultOf(declaration)),
                      .is_static = !declaration.isExternallyVisible(),
                      .in_header = !sources.isWrittenInMainFile(at),
                      .obstacle = ObstacleOf(declaration)};
    for (const ParmVarDecl* parameter : declaration.parameters()) {
      Parameter& added =
          function.parameters.emplace_back(Parameter{parameter->getNameAsString(), types_.Add(parameter->getType())});
      if (added.name.empty()) added.name = "argument" + std::to_string(function.parameters.size());
      if (const ConstantArrayType* array = context_.getAsConstantArrayType(parameter->getOriginalType())) {
        added.declared_count = array->getSize().getZExtValue();
      }
      const VariableArrayType* array = context_.getAsVariableArrayType(parameter->getOriginalType());
      const Expr* size = array && !array->getElementType()->isVariablyModifiedType() ? array->getSizeExpr() : nullptr;
      const auto* length = size ? dyn_cast<DeclRefExpr>(size->IgnoreParenImpCasts()) : nullptr;
      if (const auto* other = length ? dyn_cast<ParmVarDecl>(length->getDecl()) : nullptr) {
        added.declared_length = static_cast<int32_t>(other->getFunctionScopeIndex());
      }
    }
    const auto* method = dyn_cast<CXXMethodDecl>(&declaration);
    if (isa<CXXConstructorDecl>(declaration)) {
      function.role = Function::Role::kConstructor;
      function.result = types_.Add(method->getThisType());
    } else if (method && method->isImplicitObjectMemberFunction()) {
      function.role = Function::Role::kMethod;
      function.parameters.push_back({"object", types_.Add(method->getThisType())});
    }
    function.overloaded = method && !method->getParent()->lookup(method->getDeclName()).isSingleResult();
    return function;
  }

  // HG_SPEC gives its target's result a name.
  QualType ResultOf(const FunctionDecl& function) const {
    const std::string name = function.getNameAsString();
    if (!name.starts_with(kSpecPrefix)) return function.getReturnType();
    const IdentifierInfo& alias = context_.Idents.get("hg_result_" + name.substr(kSpecPrefix.size()));
    const auto* found = function.getDeclContext()->getRedeclContext()->lookup(&alias).find_first<TypedefNameDecl>();
    return found ? found->getUnderlyingType().getDesugaredType(context_) : function.getReturnType();
  }

  const ASTContext& context_;
  Tokens& tokens_;
  const Probing probing_;
  Program& program_;
  Unit& unit_;
  TypeTable types_;
  llvm::MapVector<const FunctionDecl*, std::vector<const FunctionDecl*>> bodies_;
  std::vector<std::string> errors_;
};

}  // namespace

std::vector<std::string> ReadUnit(const ASTContext& context, Tokens& tokens, Probing probing, Program& program) {
  UnitReader reader(context, tokens, probing, program);
  reader.Visit(*context.getTranslationUnitDecl());
  return reader.Finish();
}

}  // namespace harnessgen::frontend
