// The user's code as the parser saw it, with macros expanded, so that code inside a macro can be edited like any other.
// System headers are not part of it: they stay as #include lines, and the user's #define lines stay for their sake.
#pragma once

#include <clang/Lex/Preprocessor.h>

#include <string>
#include <vector>

namespace harnessgen::frontend {

struct Edit {
  // Edits are made from the outside in: a later kBefore or kAfter lands nearer to its token.
  enum class Where : uint8_t { kBefore, kInstead, kAfter };

  size_t token = 0;
  Where where = Where::kBefore;
  std::string text;

  bool operator==(const Edit&) const = default;
};

class Tokens {
 public:
  // Call this before parsing.
  void Watch(clang::Preprocessor& preprocessor);

  // The token at a location of the AST, if it is the user's.
  std::optional<size_t> Find(clang::SourceLocation location) const;
  size_t size() const { return pieces_.size(); }
  const std::string& text(size_t token) const { return pieces_[token].text; }
  void Apply(const Edit& edit);
  std::string Render() const;

  const std::vector<std::string>& headers() const { return headers_; }
  const std::string& system_headers() const { return system_headers_; }
  bool includes_annotations() const { return includes_annotations_; }

 private:
  class Directives;

  struct Piece {
    std::string text;
    const char* file = nullptr;  // Null for a directive.
    unsigned line = 0;
  };
  struct Around {
    std::string before, after;
  };

  void Add(clang::Preprocessor& preprocessor, const clang::Token& token);

  std::vector<Piece> pieces_;
  llvm::DenseMap<clang::SourceLocation, size_t> by_location_;
  llvm::DenseMap<size_t, Around> around_;
  std::vector<std::string> headers_;
  std::string system_headers_;
  bool includes_annotations_ = false;
};

}  // namespace harnessgen::frontend
