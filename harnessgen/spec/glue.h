// The C that connects a program's targets to the runtime.
#pragma once

#include <span>

#include "harnessgen/spec/spec.h"

namespace harnessgen {

// What follows a unit's own text, probed or not: for each spec whose call is made there, its `struct hg_target`
// named hg_target_ID, and for each whose HG_SPEC is there, the function that runs that. It needs harnessgen_abi.h.
std::string Glue(const Program& program, const Unit& unit, std::span<const Spec> specs);

// The stubs, named PREFIX_0 and so on. They call hg_stub_result.
std::string StubDefinitions(const Spec& spec, const std::string& prefix);

// A declaration of the target, if its unit has none; and the expression that calls it with these arguments.
std::string CalleeDeclaration(const Spec& spec);
std::string CallExpression(const Spec& spec, const std::vector<std::string>& arguments);

// The definition of hg_sites, which one file of each harness has.
std::string SitesDefinition(const std::vector<Site>& sites);

// A C string literal with any bytes in it.
std::string StringLiteral(std::string_view bytes);

}  // namespace harnessgen
