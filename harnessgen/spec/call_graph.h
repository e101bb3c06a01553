// Which functions a function may call, and what they do with its values.
#pragma once

#include <memory>

#include "harnessgen/spec/usage.h"

namespace harnessgen {

class CallGraph {
 public:
  struct Closure {
    std::vector<const Function*> functions;  // The first is the caller itself.
    std::vector<uint32_t> depths;            // How many calls away each one is.
    std::vector<std::string> imports;        // The keys of the functions that no source defines.
  };

  explicit CallGraph(const Program& program);

  bool HasCallers(const Function& function) const { return called_.contains(function.key); }
  const Closure& ClosureOf(const Function& function);
  Usages& UsagesOf(const Function& function);

 private:
  std::map<std::string_view, const Function*> by_key_;
  std::set<std::string_view> called_;
  std::map<const Function*, Closure> closures_;
  std::map<const Function*, Usages> usages_;
};

}  // namespace harnessgen
