// The C that connects a program's targets to the runtime.
#pragma once

#include <functional>
#include <span>

#include "harnessgen/spec/spec.h"

namespace harnessgen {

// Statements for the start of the stub of a callback, whose parameters are hg_0, hg_1 and so on.
using Opening = std::function<std::string(const Spec& spec, size_t stub)>;

// What follows a unit's own text, probed or not: for each spec whose call is made there, its `struct hg_target`
// named hg_target_ID, and for each whose HG_SPEC is there, the function that runs that. It needs harnessgen_abi.h.
std::string Glue(const Program& program, const Unit& unit, std::span<const Spec> specs, const Opening& opening = {});

// A callback's stub. It calls hg_stub_result.
std::string StubDefinition(const Spec& spec, size_t index, const std::string& name, const Opening& opening = {});

// The expression that makes a container from a pointer and a count.
std::string ContainerExpression(const Model& model, const Shape& container, const std::string& data,
                                const std::string& count);

// The call that an operation on a handle makes; and the statement that destroys what it made, if there is one.
std::string OperationCall(const Spec& spec, const Stub& stub, const std::vector<std::string>& arguments);
std::string Destruction(const Stub& maker, const std::string& handle);

// A declaration of the target, if its unit has none; and the expression that calls it with these arguments.
std::string CalleeDeclaration(const Spec& spec);
std::string CallExpression(const Spec& spec, const std::vector<std::string>& arguments);

// The definition of hg_sites, which one file of each harness has.
std::string SitesDefinition(const std::vector<Site>& sites);

// A C string literal with any bytes in it.
std::string StringLiteral(std::string_view bytes);

}  // namespace harnessgen
