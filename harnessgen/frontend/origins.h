// Which slots the value of an expression comes from.
#pragma once

#include <clang/AST/AST.h>

#include "harnessgen/spec/fact.h"

namespace harnessgen::frontend {

struct Origin {
  SlotName slot;
  Fact::Kind flow = Fact::Kind::kFlows;  // Or kDerives, or kScales.
  bool addressed = false;                // The value is the address of the slot, which holds a pointer or a number.
};

// The address of a struct or an array counts as coming from the slot that holds it.
std::vector<Origin> OriginsOf(const clang::Expr& value);

}  // namespace harnessgen::frontend
