#include "harnessgen/fp/indirection.h"

#include <fmt/ranges.h>

#include "harnessgen/fp/effects.h"
#include "harnessgen/spec/glue.h"

namespace harnessgen::fp {
namespace {

std::string ForwarderText(const Spec& spec, const std::string& name) {
  const Function& function = spec.signature();
  std::vector<std::string> parameters, arguments;
  for (const Parameter& parameter : function.parameters) {
    const Type& type = spec.unit->types[parameter.type];
    const std::string argument = fmt::format("hg_{}", parameters.size());
    const bool container = spec.model.shapes[spec.arguments()[parameters.size()].shape].form == Form::kContainer;
    arguments.push_back(type.kind == Type::Kind::kReference && !container ? '&' + argument : argument);
    parameters.push_back(Declare(type.spelling, argument));
  }
  const std::string declarator = fmt::format("{}({})", name, fmt::join(parameters, ", "));
  return fmt::format("\nstatic {} {{ return {}; }}", Declare(spec.unit->types[function.result].spelling, declarator),
                     CallExpression(spec, arguments));
}

}  // namespace

Indirection::Indirection(const std::string& pointer, Spec& spec) {
  if (spec.callee.empty() || spec.name == "main") return;
  if (spec.definition && spec.definition->role != Function::Role::kPlain) {
    declarations = ForwarderText(spec, pointer + "_forwarder");
    forwarder = std::make_unique<Function>(*spec.definition);
    forwarder->role = Function::Role::kPlain;
    spec.definition = forwarder.get();
    spec.callee = pointer + "_forwarder";
  }
  const std::string callee = std::exchange(spec.callee, HasObjects(spec) ? "hg_fp_watch(" + pointer + ')' : pointer);
  // The type of a template's instance can only be deduced.
  const std::string type = callee.ends_with('>') ? "auto *" : "__typeof__(&*(" + callee + "))";
  declarations += fmt::format("\nstatic {} volatile {} = {};\n", type, pointer, callee);
}

}  // namespace harnessgen::fp
