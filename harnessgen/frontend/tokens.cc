#include "harnessgen/frontend/tokens.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "harnessgen/spec/glue.h"

namespace harnessgen::frontend {

using namespace clang;

namespace {

bool InUsersFile(const SourceManager& sources, SourceLocation location) {
  location = sources.getExpansionLoc(location);
  return location.isValid() && !sources.isInSystemHeader(location) &&
         sources.getFileEntryRefForID(sources.getFileID(location)).has_value();
}

std::string Definition(const Preprocessor& preprocessor, StringRef name, const MacroInfo& macro) {
  std::string text = "#define " + name.str();
  if (macro.isFunctionLike()) {
    SmallVector<StringRef> parameters;
    for (const IdentifierInfo* parameter : macro.params()) parameters.push_back(parameter->getName());
    if (macro.isC99Varargs()) parameters.back() = "";
    text += '(' + llvm::join(parameters, ",") + (macro.isVariadic() ? "...)" : ")");
  }
  text += ' ';
  for (const Token& token : macro.tokens())
    text += (token.hasLeadingSpace() ? " " : "") + preprocessor.getSpelling(token);
  return text;
}

// Clang's <tgmath.h> expands to names that gcc lacks. The macros of either compiler's header do the same, and the type
// of sqrt(x) is that to which x is promoted.
std::string Portable(StringRef word) {
  return word == "__tg_promote" ? "sqrt" : word.drop_front(word.starts_with("__tg_") ? 5 : 0).str();
}

}  // namespace

class Tokens::Directives final : public PPCallbacks {
 public:
  Directives(Tokens& tokens, Preprocessor& preprocessor)
      : tokens_(tokens), preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()) {}

  void MacroDefined(const Token& name, const MacroDirective* macro) override {
    if (!InUsersFile(sources_, name.getLocation())) return;
    Add(Definition(preprocessor_, name.getIdentifierInfo()->getName(), *macro->getMacroInfo()));
  }

  void MacroUndefined(const Token& name, const MacroDefinition& /*macro*/, const MacroDirective* /*undo*/) override {
    if (InUsersFile(sources_, name.getLocation())) Add("#undef " + name.getIdentifierInfo()->getName().str());
  }

  void InclusionDirective(SourceLocation at, const Token& /*directive*/, StringRef name, bool /*angled*/,
                          CharSourceRange /*range*/, OptionalFileEntryRef file, StringRef /*folder*/,
                          StringRef /*relative*/, const Module* /*module*/, bool /*imported*/,
                          SrcMgr::CharacteristicKind kind) override {
    if (file && SrcMgr::isSystem(kind))
      tokens_.system_headers_ += fmt::format("{} {} ", file->getSize(), file->getModificationTime());
    if (!file || sources_.isInSystemHeader(at)) return;
    if (!SrcMgr::isSystem(kind)) return tokens_.headers_.push_back(file->getName().str());
    if (!InUsersFile(sources_, at)) return;
    tokens_.includes_annotations_ |= name == "harnessgen.h" || name == "ct-fuzz.h" || name == "austin.h";
    // By name, since another compiler has headers of its own.
    Add(name.starts_with("/") || name.starts_with(".") ? '#' + fmt::format("include \"{}\"", file->getName().str())
                                                       : '#' + fmt::format("include <{}>", name.str()));
  }

  // The lexer stands just behind `#pragma`, or at the start of the text of a _Pragma.
  void PragmaDirective(SourceLocation at, PragmaIntroducerKind /*introducer*/) override {
    const auto* lexer = static_cast<Lexer*>(preprocessor_.getCurrentLexer());  // NOLINT(*-static-cast-downcast)
    if (!lexer || !InUsersFile(sources_, at)) return;
    const StringRef rest = lexer->getBufferLocation();
    size_t end = rest.find('\n');
    while (end != StringRef::npos && rest.take_front(end).rtrim('\r').ends_with("\\")) end = rest.find('\n', end + 1);
    const StringRef text = rest.take_front(end).split("/*").first.trim();
    const auto dropped = {"once", "message", "GCC poison", "GCC system_header", "GCC warning", "unused", "omp"};
    if (llvm::none_of(dropped, [&](StringRef word) { return text.starts_with(word); })) Add("#pragma " + text.str());
  }

 private:
  void Add(std::string text) { tokens_.pieces_.push_back({std::move(text)}); }

  Tokens& tokens_;
  Preprocessor& preprocessor_;
  const SourceManager& sources_;
};

void Tokens::Watch(Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<Directives>(*this, preprocessor));
  preprocessor.setTokenWatcher([this, &preprocessor](const Token& token) { Add(preprocessor, token); });
}

void Tokens::Add(Preprocessor& preprocessor, const Token& token) {
  const SourceManager& sources = preprocessor.getSourceManager();
  if (token.isAnnotation() || token.isOneOf(tok::eof, tok::eod) || !InUsersFile(sources, token.getLocation())) return;
  const std::string text = preprocessor.getSpelling(token);
  // A macro's name that was left alone here would not be left alone a second time.
  const MacroInfo* macro = token.getIdentifierInfo() ? preprocessor.getMacroInfo(token.getIdentifierInfo()) : nullptr;
  const bool identity = macro && macro->isObjectLike() && macro->getNumTokens() == 1 &&
                        macro->getReplacementToken(0).getIdentifierInfo() == token.getIdentifierInfo();
  const bool hidden = macro && !identity;
  if (hidden) pieces_.push_back({fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}", text)});
  const PresumedLoc place = sources.getPresumedLoc(token.getLocation());
  by_location_[token.getLocation()] = pieces_.size();
  pieces_.push_back({Portable(text), place.getFilename(), place.getLine()});
  if (hidden) pieces_.push_back({fmt::format("#pragma pop_macro(\"{}\")", text)});
}

std::optional<size_t> Tokens::Find(SourceLocation location) const {
  const auto found = location.isValid() ? by_location_.find(location) : by_location_.end();
  return found == by_location_.end() ? std::nullopt : std::optional(found->second);
}

void Tokens::Apply(const Edit& edit) {
  if (edit.where == Edit::Where::kInstead) pieces_[edit.token].text = edit.text;
  if (edit.where == Edit::Where::kBefore) around_[edit.token].before += edit.text;
  if (edit.where == Edit::Where::kAfter) around_[edit.token].after.insert(0, edit.text);
}

std::string Tokens::Render() const {
  constexpr unsigned kMostBlankLines = 8;
  std::string text;
  const char* file = nullptr;
  unsigned line = 0;
  for (size_t index = 0; index < pieces_.size(); ++index) {
    const Piece& piece = pieces_[index];
    if (!piece.file) {
      text += '\n' + piece.text;
      file = nullptr;
      continue;
    }
    if (piece.file != file || piece.line < line || piece.line > line + kMostBlankLines) {
      text += fmt::format("\n#line {} {}\n", piece.line, StringLiteral(piece.file));
    } else {
      text += piece.line == line ? " " : std::string(piece.line - line, '\n');
    }
    file = piece.file;
    line = piece.line + std::ranges::count(piece.text, '\n');
    const auto around = around_.find(index);
    text += around == around_.end() ? piece.text : around->second.before + piece.text + around->second.after;
  }
  return text + '\n';
}

}  // namespace harnessgen::frontend
