#include "harnessgen/frontend/frontend.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Tooling/Tooling.h>

#include "harnessgen/frontend/parse.h"
#include "harnessgen/frontend/unit.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen::frontend {
namespace {

struct Parsing {
  const UnitCallback& read;
  Tokens tokens;
};

class Consumer final : public clang::ASTConsumer {
 public:
  explicit Consumer(Parsing& parse) : parse_(parse) {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (context.getDiagnostics().hasErrorOccurred()) return;
    parse_.read(context, parse_.tokens);
  }

 private:
  Parsing& parse_;
};

class Action final : public clang::ASTFrontendAction {
 public:
  explicit Action(Parsing& parse) : parse_(parse) {}

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    parse_.tokens.Watch(compiler.getPreprocessor());
    return std::make_unique<Consumer>(parse_);
  }

 private:
  Parsing& parse_;
};

// Where the flags name no standard, Clang takes an older one than gcc does, and the source may be written for either.
void InSomeStandard(Source source, const std::function<void(const Source&)>& read) {
  try {
    read(source);
  } catch (const Error& older) {
    if (std::ranges::any_of(source.flags, [](const std::string& flag) { return flag.starts_with("-std="); })) throw;
    source.flags.emplace_back(source.is_cxx ? "-std=gnu++20" : "-std=gnu2x");
    try {
      read(source);
    } catch (const Error& newer) {
      throw Error("{}", std::ranges::min({older.what(), newer.what()}, {}, [](const char* x) { return strlen(x); }));
    }
  }
}

}  // namespace

void Parse(const Source& source, const UnitCallback& read) {
  Parsing parse{read};
  const std::vector<std::string> command =
      std::vector<std::string>{LlvmProgram(source.is_cxx ? "clang++" : "clang"), "-fsyntax-only",
                               "-fno-caret-diagnostics", "-resource-dir", ClangResourceFolder()} +
      ClangFlags(source.flags) + AnnotationFlags() +
      std::vector<std::string>{"-x", source.is_cxx ? "c++" : "c", source.file};
  std::string diagnostics;
  llvm::raw_string_ostream out(diagnostics);
  clang::DiagnosticOptions options;
  clang::TextDiagnosticPrinter printer(out, options);
  const auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions());
  clang::tooling::ToolInvocation invocation(command, std::make_unique<Action>(parse), files.get());
  invocation.setDiagnosticConsumer(&printer);
  if (!invocation.run())
    throw Error("{} does not compile:\n{}", source.file.string(), llvm::StringRef(diagnostics).rtrim().str());
}

Inputs WithoutUnusable(Inputs inputs, unsigned jobs) {
  if (std::ranges::all_of(inputs.sources, [](const Source& x) { return x.need == Source::Need::kNamed; }))
    return inputs;
  const Program program = Analyze(std::exchange(inputs.sources, {}), {}, jobs);
  for (const Unit& unit : program.units) inputs.sources.push_back(unit.source);
  return inputs;
}

Program Analyze(const std::vector<Source>& sources, Probing probing, unsigned jobs) {
  std::vector<Program> parts(sources.size());
  ParallelFor(sources.size(), jobs, [&](size_t index) {
    std::vector<std::string> errors;
    try {
      InSomeStandard(sources[index], [&](const Source& source) {
        parts[index] = {.units = {{.source = source}}};
        Parse(source, [&](const clang::ASTContext& context, Tokens& tokens) {
          errors = ReadUnit(context, tokens, probing, parts[index]);
        });
      });
    } catch (const Error& error) {
      if (sources[index].need == Source::Need::kNamed) throw;
      parts[index] = {.unread = {{sources[index].file, error.what()}}};
    }
    if (!errors.empty()) throw Error("{}", llvm::join(errors, "\n"));
  });
  Program program;
  for (Program& part : parts) {
    program.unread.merge(part.unread);
    const bool is_program = std::ranges::contains(part.functions, "main", &Function::name);
    if (part.units.empty() || (is_program && part.units[0].source.need != Source::Need::kNamed)) continue;
    const uint32_t first_site = part.units[0].first_site = program.sites.size();
    for (Function& function : part.functions) {
      function.unit = program.units.size();
      function.first_site += first_site;
      function.end_site += first_site;
      program.functions.push_back(std::move(function));
    }
    program.units.push_back(std::move(part.units[0]));
    std::ranges::move(part.sites, std::back_inserter(program.sites));
    std::ranges::move(part.site_sources, std::back_inserter(program.site_sources));
  }
  if (program.units.empty() && !program.unread.empty()) throw Error("{}", program.unread.begin()->second);
  NumberGoals(program.sites);
  return program;
}

}  // namespace harnessgen::frontend
