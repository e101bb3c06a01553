#include "harnessgen/spec/glue.h"

namespace harnessgen {
namespace {

using Words = std::vector<std::string>;

// One literal for each line of the text.
std::string Lines(std::string_view text) {
  constexpr size_t kLongest = 4000;
  std::string lines;
  while (!text.empty()) {
    const size_t length = std::min({text.find('\n'), text.size() - 1, kLongest}) + 1;
    lines += "\n    " + StringLiteral(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

// The members of a struct of arguments, as `function` takes them. A container is made from its two.
Words Arguments(const Spec& spec, const Unit& unit, const Function& function, uint32_t from = 0) {
  const std::vector<Member> members = spec.arguments(from);
  Words arguments;
  for (size_t index = 0; index < function.parameters.size(); ++index) {
    const Type& type = unit.types[function.parameters[index].type];
    const Shape& shape = spec.model.shapes[members[index].shape];
    const uint32_t offset = members[index].offset;
    const bool reference = type.kind == Type::Kind::kReference;
    if (shape.form == Form::kContainer) {
      const std::string made = ContainerExpression(
          spec.model, shape,
          fmt::format("HG_ARGUMENT({}, {})", offset, Declare(spec.model.shapes[shape.members[0].shape].spelling)),
          fmt::format("HG_ARGUMENT({}, unsigned long)", offset + sizeof(void*)));
      arguments.push_back(reference ? "hg_lvalue(" + made + ')' : made);
    } else {
      arguments.push_back(
          fmt::format("HG_ARGUMENT({}, {})", offset,
                      reference ? Declare(unit.types[type.element].spelling, "*") : Declare(type.spelling)));
    }
  }
  return arguments;
}

// A reference is held as a pointer.
std::string Call(const Spec& spec, const Unit& unit, const Function& function, const std::string& callee,
                 Words arguments, uint32_t from = 0) {
  const std::vector<Member> members = spec.arguments(from);
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Type& type = unit.types[function.parameters[index].type];
    std::string& argument = arguments[index];
    const Form form = spec.model.shapes[members[index].shape].form;
    if (type.kind == Type::Kind::kReference && form != Form::kContainer)
      argument = argument.starts_with('&') ? argument.substr(1) : fmt::format("*{}", argument);
    if (form == Form::kContainer && type.holding == Type::Holding::kOwner) {
      argument = fmt::format("static_cast<{}>({})", Declare(type.spelling, "&&"), argument);
    } else if (type.key.ends_with("&&") || function.overloaded) {
      argument = fmt::format("static_cast<{}>({})", Declare(type.spelling), argument);
    }
  }
  if (function.role != Function::Role::kMethod) return fmt::format("{}({})", callee, fmt::join(arguments, ", "));
  const std::string& object = arguments.back();
  return fmt::format("{}{}({})", object.starts_with('&') ? object.substr(1) + '.' : object + "->", callee,
                     fmt::join(arguments.begin(), arguments.end() - 1, ", "));
}

std::string Callback(const Spec& spec, size_t index, const std::string& name, const Opening& opening) {
  const Stub& stub = spec.stubs[index];
  const std::vector<Type>& types = stub.unit->types;
  const Type &function = types[stub.type], &result = types[function.element];
  Words names, parameters;
  for (const TypeId parameter : function.parameters) {
    names.push_back(fmt::format("hg_{}", names.size()));
    parameters.push_back(Declare(types[parameter].spelling, names.back()));
  }
  if (function.variadic) parameters.emplace_back("...");
  if (parameters.empty()) parameters.emplace_back("void");
  const bool returns = result.kind != Type::Kind::kVoid;
  std::string body;
  if (!stub.library_function.empty()) {
    body =
        fmt::format("  {}__builtin_{}({});\n", returns ? "return " : "", stub.library_function, fmt::join(names, ", "));
  } else if (returns) {
    body = fmt::format(
        "  static {};\n  const void *hg_given = hg_stub_result({});\n  return hg_given ? *({})hg_given : hg_zero;\n",
        Declare(result.spelling, "hg_zero"), index, Declare(result.spelling, "*"));
  }
  return fmt::format("\nstatic {} {{\n{}{}}}\n",
                     Declare(result.spelling, fmt::format("{}({})", name, fmt::join(parameters, ", "))),
                     opening ? opening(spec, index) : "", body);
}

std::string OperationDefinition(const Spec& spec, const Stub& stub, const std::string& name) {
  using Role = Operation::Role;
  const Operation& operation = *stub.operation;
  const std::string type = Declare(stub.handle->spelling, "*");
  Words arguments = Arguments(spec, *stub.unit, *operation.function, stub.call);
  std::string body;
  if (operation.role == Role::kChanges) {
    arguments[operation.self] = "((" + type + ")hg_handle->object)";
    body = fmt::format("  (void){};\n", OperationCall(spec, stub, arguments));
    return fmt::format("\nstatic void {}(void *hg_arguments, struct hg_handle *hg_handle) HG_TRY {{\n{}}} HG_FAILS\n",
                       name, body);
  }
  const std::string declaration = Declare(stub.handle->spelling, "*hg_made");
  if (operation.role == Role::kReturns) {
    body = fmt::format("  {} = {};\n", declaration, OperationCall(spec, stub, arguments));
  } else {
    const bool stores = operation.role == Role::kStores;
    const std::string initial = std::exchange(arguments[operation.self], stores ? "&hg_made" : "hg_made");
    body = fmt::format("  {} = {};\n  (void){};\n", declaration, stores ? "0" : initial,
                       OperationCall(spec, stub, arguments));
  }
  std::string destroyer;
  if (const std::string destruction = Destruction(stub, "hg_made"); !destruction.empty()) {
    destroyer = fmt::format("\nstatic void {}_destroy(void *hg_object) {{\n  {} = ({})hg_object;\n  {};\n}}\n", name,
                            declaration, type, destruction);
    body += fmt::format("  hg_handle->destroy = {}_destroy;\n", name);
  }
  return fmt::format(
      "{}\nstatic void {}(void *hg_arguments, struct hg_handle *hg_handle) HG_TRY {{\n{}  hg_handle->object = (void "
      "*)hg_made;\n}} HG_FAILS\n",
      destroyer, name, body);
}

std::string SpecRunner(const Spec& spec) {
  const Function& function = *spec.annotated;
  const Unit& unit = *spec.annotated_unit;
  return fmt::format("\nHG_EXPORT void hg_run_spec_{}(void *hg_arguments) {{\n  {};\n}}\n", spec.id,
                     Call(spec, unit, function, function.expression, Arguments(spec, unit, function)));
}

std::string SetUp(const Spec& spec) {
  std::string body;
  for (const Member& member : spec.arguments()) {
    if (spec.model.shapes[member.shape].form == Form::kGlobal)
      body += fmt::format("    HG_GLOBAL({}, {});\n", member.offset, member.name);
  }
  if (!body.empty()) body = "  if (hg_sets_up()) {\n" + body + "  }\n";
  if (spec.annotated) body += fmt::format("  hg_run_spec_{}(hg_arguments);\n", spec.id);
  if (body.empty()) return "";
  return fmt::format("{}\nstatic void hg_set_up_{}(void *hg_arguments) {{\n{}}}\n",
                     spec.annotated ? fmt::format("\nHG_EXPORT void hg_run_spec_{}(void *);\n", spec.id) : "", spec.id,
                     body);
}

std::string Caller(const Spec& spec) {
  const std::vector<Member>& results = spec.model.shapes[spec.model.results].members;
  const Shape& result = spec.model.shapes[results[0].shape];
  const std::string call = CallExpression(spec, Arguments(spec, *spec.unit, spec.signature()));
  std::string body = result.size == 0 ? fmt::format("  (void){};\n", call)
                                      : fmt::format("  {} = {};\n  HG_RESULT(0, hg_result);\n",
                                                    Declare(result.spelling, "hg_result"), call);
  for (const Member& global : std::span(results).subspan(1))
    body += fmt::format("  HG_RESULT({}, {});\n", global.offset, global.name);
  return fmt::format("\nstatic void hg_call_{}(void *hg_arguments, void *hg_results) HG_TRY {{\n{}}} HG_CATCH\n",
                     spec.id, body);
}

// Targets of one unit have many stubs in common. `defined` has the name of each that is written, by its text.
std::string Target(const Spec& spec, std::map<std::string, std::string>& defined, const Opening& opening) {
  const std::string set_up = SetUp(spec);
  std::string stubs, definitions;
  for (size_t index = 0; index < spec.stubs.size(); ++index) {
    const Stub& stub = spec.stubs[index];
    const auto text = [&](const std::string& name) {
      return stub.operation ? OperationDefinition(spec, stub, name) : Callback(spec, index, name, opening);
    };
    const auto [known, added] = defined.try_emplace(text(""), fmt::format("hg_stub_{}", defined.size()));
    if (added) definitions += text(known->second);
    stubs += fmt::format("(void (*)(void)){}, ", known->second);
  }
  return fmt::format(
      "{1}{2}{3}{4}\nstatic void (*const hg_stubs_{0}[])(void) = {{{5}0}};\n"
      "HG_EXPORT const struct hg_target hg_target_{0};\n"
      "const struct hg_target hg_target_{0} = {{\n    \"{0}\",{6},\n    hg_call_{0}, {7}, hg_stubs_{0}}};\n"
      "HG_LIST_TARGET(hg_target_{0});\n",
      spec.id, CalleeDeclaration(spec), definitions, set_up, Caller(spec), stubs, Lines(WriteTarget(spec.model)),
      set_up.empty() ? "0" : "hg_set_up_" + spec.id);
}

}  // namespace

std::string StringLiteral(std::string_view bytes) {
  std::string text = "\"";
  for (const char c : bytes) {
    const size_t escape = std::string_view("\"\\\n\t\r").find(c);
    if (escape != std::string_view::npos) {
      text += {'\\', "\"\\ntr"[escape]};
    } else if (c == '?' && text.back() == '?') {
      text += "\\?";  // Or it might begin a trigraph.
    } else {
      text += c >= ' ' && c <= '~' ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<uint8_t>(c));
    }
  }
  return text + '"';
}

std::string StubDefinition(const Spec& spec, size_t index, const std::string& name, const Opening& opening) {
  return Callback(spec, index, name, opening);
}

std::string ContainerExpression(const Model& model, const Shape& container, const std::string& data,
                                const std::string& count) {
  const Shape& pointer = model.shapes[container.members[0].shape];
  const std::string type = Declare(container.spelling);
  if (container.members[0].name == "owned")
    return fmt::format("{}({} ? new {}(*{}) : nullptr)", type, count, Declare(model.shapes[pointer.element].spelling),
                       data);
  return pointer.may_need_one ? fmt::format("{0}({1}, {1} + {2})", type, data, count)
                              : fmt::format("({1} ? {0}(*{2}) : {0}())", type, count, data);
}

std::string OperationCall(const Spec& spec, const Stub& stub, const Words& arguments) {
  const Function& function = *stub.operation->function;
  const bool constant = stub.operation->role == Operation::Role::kReturns && stub.unit->types[function.result].to_const;
  return (constant ? '(' + Declare(stub.handle->spelling, "*") + ')' : "") +
         Call(spec, *stub.unit, function, function.expression, arguments, stub.call);
}

std::string Destruction(const Stub& maker, const std::string& handle) {
  const Function &function = *maker.operation->function, *destructor = maker.operation->destructor;
  if (destructor)
    return fmt::format("{}({}{})", destructor->expression, maker.operation->by_address ? "&" : "", handle);
  if (function.role != Function::Role::kConstructor) return "";
  const Type& made = maker.unit->types[maker.unit->types[function.result].element];
  if (!made.deletable) return "";
  return made.key == maker.handle->key ? "delete " + handle
                                       : fmt::format("delete static_cast<{}>({})", Declare(made.spelling, "*"), handle);
}

std::string CalleeDeclaration(const Spec& spec) {
  if (!spec.callee.empty()) return "";
  Words parameters;
  for (const Parameter& parameter : spec.annotated->parameters)
    parameters.push_back(Declare(spec.unit->types[parameter.type].spelling));
  if (parameters.empty()) parameters.emplace_back("void");
  const std::string declarator = fmt::format("hg_callee_{}({})", spec.id, fmt::join(parameters, ", "));
  return fmt::format("\nextern {} __asm__(\"{}\");\n",
                     Declare(spec.unit->types[spec.annotated->result].spelling, declarator), spec.name);
}

std::string CallExpression(const Spec& spec, const Words& arguments) {
  const std::string callee = spec.callee.empty()   ? "hg_callee_" + spec.id
                             : spec.name == "main" ? "tested_main"
                                                   : spec.callee;
  return Call(spec, *spec.unit, spec.signature(), callee, arguments);
}

std::string Glue(const Program& /*program*/, const Unit& unit, std::span<const Spec> specs, const Opening& opening) {
  std::string text;
  std::map<std::string, std::string> stubs;
  for (const Spec& spec : specs) {
    if (!spec.problem.empty()) continue;
    // A macro of the target's name would stand in for the function.
    if (spec.unit == &unit && spec.name == spec.id && spec.name != "main") text += "\n#undef " + spec.name + '\n';
    if (spec.annotated_unit == &unit) text += SpecRunner(spec);
    if (spec.unit == &unit) text += Target(spec, stubs, opening);
  }
  return text;
}

std::string SitesDefinition(const std::vector<Site>& sites) {
  return "\nHG_EXPORT const char hg_sites[];\nconst char hg_sites[] =" + Lines(WriteSites(sites)) + ";\n";
}

}  // namespace harnessgen
