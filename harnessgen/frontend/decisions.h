// Finds where a function decides something by a real, and says how fp probes each such place. The probes take reals
// of any width, so one text serves all the instances of a template, and they can stand in a constexpr function.
#pragma once

#include <clang/AST/AST.h>

#include <map>

#include "harnessgen/frontend/tokens.h"
#include "harnessgen/spec/program.h"

namespace harnessgen::frontend {

struct DecisionProbe {
  enum class Kind : uint8_t {
    kComparison,  // Of two reals, or of one with zero where it is used as a truth value.
    kClass,       // isnan and its kin.
    kRounding,    // To an integer, or to a sign.
    kRemainder,   // Of a division, whose quotient is rounded to an integer.
    kCall,        // To a library function that makes such decisions.
  };

  Kind kind = Kind::kComparison;
  Site site;
  SiteSource source;
  std::string before, after;   // Around the expression. The site's number goes where `before` has "{}".
  std::optional<size_t> sign;  // The operator of a comparison, which becomes a comma.
  std::vector<Edit> inner;     // Around its operands.
};

class RealDecisions {
 public:
  RealDecisions() = default;
  RealDecisions(const std::vector<const clang::FunctionDecl*>& instances, const Tokens& tokens);

  // The probes, outermost first, of the tokens that an expression spans. It may be of any instance, or of the template.
  std::vector<const DecisionProbe*> At(const clang::Stmt& expression) const;
  // Whether one of those reports the expression's truth.
  bool Tests(const clang::Stmt& expression) const;

 private:
  class Finder;
  using Key = std::tuple<size_t, size_t, DecisionProbe::Kind>;

  const Tokens* tokens_ = nullptr;
  std::map<Key, DecisionProbe> probes_;
};

}  // namespace harnessgen::frontend
