#include "harnessgen/ct/sites.h"

#include <deque>

namespace harnessgen::ct {
namespace {

Relation RelationOf(Condition condition) {
  using enum Condition;
  if (condition == kEqual || condition == kSameBytes) return Relation::kEqual;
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
  if (condition == Condition::kSameBytes) return Operands::kBytes;
  return condition >= Condition::kLess ? Operands::kSigned : Operands::kUnsigned;
}

}  // namespace

std::vector<Site> SitesOf(const ProbedProgram& program) {
  std::vector<Site> sites;
  for (const Unit& unit : program.units()) {
    for (const PlannedBlock& block : unit.plan.blocks) {
      for (const Decision& decision : block.decisions) {
        sites.push_back(
            {RelationOf(decision.tested), OperandsOf(decision), decision.jumps ? Purpose::kBranch : Purpose::kValue});
      }
    }
  }
  NumberGoals(sites);
  return sites;
}

std::vector<Reach> ReachOf(const ProbedProgram& program, const std::string& symbol) {
  struct Function {
    Reach reach;
    std::vector<std::string> callees;
  };
  std::map<std::pair<const Unit*, std::string>, Function> functions;
  for (const Unit& unit : program.units()) {
    uint32_t site = unit.numbering.first_site;
    for (const PlannedBlock& block : unit.plan.blocks) {
      const Spot exit{&unit, block.last};
      Function& function = functions.try_emplace({&unit, exit.symbol()}, Function{{site}}).first->second;
      function.reach.end = site += block.decisions.size();
      if (block.transfer == Transfer::kDirect) function.callees.push_back(exit.instruction().target);
    }
  }
  std::vector<Reach> reach;
  std::deque<std::tuple<const Unit*, std::string, uint32_t>> queue = {{nullptr, symbol, 0}};
  for (; !queue.empty(); queue.pop_front()) {
    const auto& [caller, name, depth] = queue.front();
    const Unit* unit = caller && caller->object.symbols.contains(name) ? caller : program.Definer(name);
    auto found = functions.extract({unit, name});
    if (!found) continue;
    reach.push_back({found.mapped().reach.begin, found.mapped().reach.end, depth});
    for (const std::string& callee : found.mapped().callees) queue.emplace_back(unit, callee, depth + 1);
  }
  return reach;
}

}  // namespace harnessgen::ct
