#include "harnessgen/ct/sites.h"

#include "harnessgen/spec/program.h"

namespace harnessgen::ct {
namespace {

Relation RelationOf(Condition condition) {
  using enum Condition;
  if (condition == kEqual || condition >= kSameBytes) return Relation::kEqual;
  if (condition == kBelow || condition == kLess) return Relation::kLess;
  if (condition == kBelowOrEqual || condition == kLessOrEqual) return Relation::kLessEqual;
  if (condition == kAbove || condition == kGreater) return Relation::kGreater;
  if (condition == kAboveOrEqual || condition == kGreaterOrEqual) return Relation::kGreaterEqual;
  return Relation::kNotEqual;
}

Operands OperandsOf(const Decision& decision) {
  const Condition condition = decision.tested;
  if (decision.reading == Decision::kReal) return Operands::kReal;
  if (condition == Condition::kUnknown) return Operands::kFlag;
  if (condition >= Condition::kSameBytes) return Operands::kBytes;
  return condition >= Condition::kLess ? Operands::kSigned : Operands::kUnsigned;
}

}  // namespace

std::vector<Site> SitesOf(const ProbedProgram& program) {
  std::vector<Site> sites;
  for (uint32_t block = 0; block < program.blocks(); ++block) {
    // No valid input takes the jump of an assumption that fails, so those of a spec only guide the search.
    const bool in_spec = program.ExitOf(block).symbol().starts_with(kSpecPrefix);
    for (const Decision& decision : program.BlockOf(block).decisions) {
      sites.push_back({RelationOf(decision.tested), OperandsOf(decision),
                       decision.jumps && !in_spec ? Purpose::kBranch : Purpose::kValue});
    }
  }
  NumberGoals(sites);
  return sites;
}

std::vector<Routine> RoutinesFrom(const ProbedProgram& program, const std::function<bool(const Routine&)>& is_root) {
  std::vector<Routine> all;
  std::map<std::pair<const Module*, std::string>, size_t> unvisited;
  for (uint32_t block = 0, site = 0; block < program.blocks(); ++block) {
    const Spot exit = program.ExitOf(block);
    if (all.empty() || all.back().module != exit.module || all.back().symbol != exit.symbol()) {
      unvisited[{exit.module, exit.symbol()}] = all.size();
      all.push_back({exit.module, exit.symbol(), block, block, {site}});
    }
    all.back().end_block = block + 1;
    all.back().reach.end = site += program.BlockOf(block).decisions.size();
  }
  std::vector<Routine> found;
  const auto visit = [&](const Module* module, const std::string& symbol, uint32_t depth) {
    if (const auto node = unvisited.extract({module, symbol}))
      found.emplace_back(all[node.mapped()]).reach.depth = depth;
  };
  for (const Routine& routine : all) {
    const Module* kept = program.Resolve(*routine.module, routine.symbol);
    if (kept == routine.module && is_root(routine)) visit(kept, routine.symbol, 0);
  }
  for (size_t next = 0; next < found.size();) {
    const Routine caller = auto(found[next++]);  // A copy, since the list grows.
    for (uint32_t block = caller.first_block; block < caller.end_block; ++block) {
      if (program.BlockOf(block).transfer != Transfer::kDirect) continue;
      const std::string& callee = program.ExitOf(block).instruction().target;
      visit(program.Resolve(*caller.module, callee), callee, caller.reach.depth + 1);
    }
  }
  return found;
}

}  // namespace harnessgen::ct
