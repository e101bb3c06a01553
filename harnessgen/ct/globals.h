// Which global variables ct takes for secrets, and which it leaves as the program starts with them.
#pragma once

#include "harnessgen/spec/call_graph.h"
#include "harnessgen/spec/spec.h"

namespace harnessgen::ct {

class Globals {
 public:
  explicit Globals(const Program& program);

  // An array that the target reads, and that only some other part of the program can have filled.
  bool HoldsKey(const Spec& spec, const Global& global);
  // Those that the target reads and the program may change, but that neither an input nor the set-up gives a value.
  std::vector<std::string> Unvaried(const Spec& spec);

 private:
  bool MayChange(const Global& global) const { return !global.is_static || assigned_.contains(global.slot); }
  bool Fills(const Function* function, const Global& global);
  bool IsComputedTable(const Global& global);

  const Program& program_;
  CallGraph graph_;
  std::set<std::string_view> assigned_, initialised_;
};

}  // namespace harnessgen::ct
