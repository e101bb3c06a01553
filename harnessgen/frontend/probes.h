// Plans the probes of one function: which conditions become sites, and the edits that make them report.
#pragma once

#include <clang/AST/AST.h>

#include "harnessgen/frontend/decisions.h"
#include "harnessgen/frontend/frontend.h"
#include "harnessgen/frontend/tokens.h"

namespace harnessgen::frontend {

struct ProbePlan {
  std::vector<Edit> edits;
  std::vector<Site> sites;
  std::vector<SiteSource> sources;
};

// The plan's sites are numbered from `first_site` of the unit. For a template itself, whose types are not known, each
// condition reports only its outcome.
ProbePlan PlanProbes(const clang::FunctionDecl& function, const Tokens& tokens, const RealDecisions& decisions,
                     Probing probing, uint32_t first_site);

}  // namespace harnessgen::frontend
