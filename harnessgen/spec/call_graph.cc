#include "harnessgen/spec/call_graph.h"

namespace harnessgen {

CallGraph::CallGraph(const Program& program) {
  for (const Function& function : program.functions) {
    by_key_.emplace(function.key, &function);
    for (const std::string& callee : function.callees) {
      if (callee != function.key) called_.insert(callee);
    }
  }
}

const CallGraph::Closure& CallGraph::ClosureOf(const Function& function) {
  const auto [known, added] = closures_.try_emplace(&function, Closure{{&function}, {0}});
  Closure& closure = known->second;
  std::set<std::string_view> seen = {function.key};
  for (size_t next = 0; added && next < closure.functions.size(); ++next) {
    for (const std::string& key : closure.functions[next]->callees) {
      if (!seen.insert(key).second) continue;
      const auto callee = by_key_.find(key);
      if (callee == by_key_.end()) {
        closure.imports.push_back(key);
      } else {
        closure.functions.push_back(callee->second);
        closure.depths.push_back(closure.depths[next] + 1);
      }
    }
  }
  return closure;
}

Usages& CallGraph::UsagesOf(const Function& function) {
  return usages_.try_emplace(&function, ClosureOf(function).functions).first->second;
}

}  // namespace harnessgen
