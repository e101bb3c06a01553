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

// The members of the struct of arguments, as `function` takes them. A container is made from its two.
Words Arguments(const Spec& spec, const Unit& unit, const Function& function) {
  const std::vector<Member> members = spec.arguments();
  Words arguments;
  for (size_t index = 0; index < function.parameters.size(); ++index) {
    const Type& type = unit.types[function.parameters[index].type];
    const Shape& shape = spec.model.shapes[members[index].shape];
    const uint32_t offset = members[index].offset;
    if (shape.form == Form::kContainer) {
      const std::string data =
          fmt::format("HG_ARGUMENT({}, {})", offset, Declare(spec.model.shapes[shape.members[0].shape].spelling));
      const std::string made = fmt::format("{0}({1}, {1} + HG_ARGUMENT({2}, unsigned long))", Declare(shape.spelling),
                                           data, offset + sizeof(void*));
      arguments.push_back(type.kind == Type::Kind::kReference ? "hg_lvalue(" + made + ')' : made);
    } else {
      const bool reference = type.kind == Type::Kind::kReference;
      arguments.push_back(
          fmt::format("HG_ARGUMENT({}, {})", offset,
                      reference ? Declare(unit.types[type.element].spelling, "*") : Declare(type.spelling)));
    }
  }
  return arguments;
}

// A reference is held as a pointer.
std::string Call(const Spec& spec, const Unit& unit, const Function& function, const std::string& callee,
                 Words arguments) {
  const std::vector<Member> members = spec.arguments();
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Type& type = unit.types[function.parameters[index].type];
    std::string& argument = arguments[index];
    if (type.kind != Type::Kind::kReference) continue;
    if (spec.model.shapes[members[index].shape].form != Form::kContainer)
      argument = argument.starts_with('&') ? argument.substr(1) : '*' + argument;
    if (type.key.ends_with("&&")) argument = fmt::format("static_cast<{}>({})", Declare(type.spelling), argument);
  }
  return fmt::format("{}({})", callee, fmt::join(arguments, ", "));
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

std::string Target(const Spec& spec) {
  const std::string set_up = SetUp(spec), prefix = "hg_stub_" + spec.id;
  std::string stubs;
  for (size_t index = 0; index < spec.stubs.size(); ++index)
    stubs += fmt::format("(void (*)(void)){}_{}, ", prefix, index);
  return fmt::format(
      "{1}{2}{3}{4}\nstatic void (*const hg_stubs_{0}[])(void) = {{{5}0}};\n"
      "HG_EXPORT const struct hg_target hg_target_{0};\n"
      "const struct hg_target hg_target_{0} = {{\n    \"{0}\",{6},\n    hg_call_{0}, {7}, hg_stubs_{0}}};\n"
      "HG_LIST_TARGET(hg_target_{0});\n",
      spec.id, CalleeDeclaration(spec), StubDefinitions(spec, prefix), set_up, Caller(spec), stubs,
      Lines(WriteTarget(spec.model)), set_up.empty() ? "0" : "hg_set_up_" + spec.id);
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

std::string StubDefinitions(const Spec& spec, const std::string& prefix) {
  const std::vector<Type>& types = spec.unit->types;
  std::string text;
  for (size_t index = 0; index < spec.stubs.size(); ++index) {
    const auto& [id, library_function] = spec.stubs[index];
    const Type &function = types[id], &result = types[function.element];
    Words names, parameters;
    for (const TypeId parameter : function.parameters) {
      names.push_back(fmt::format("hg_{}", names.size()));
      parameters.push_back(Declare(types[parameter].spelling, names.back()));
    }
    if (function.variadic) parameters.emplace_back("...");
    if (parameters.empty()) parameters.emplace_back("void");
    const bool returns = result.kind != Type::Kind::kVoid;
    std::string body;
    if (!library_function.empty()) {
      body = fmt::format("  {}__builtin_{}({});\n", returns ? "return " : "", library_function, fmt::join(names, ", "));
    } else if (returns) {
      body = fmt::format(
          "  static {};\n  const void *hg_given = hg_stub_result({});\n  return hg_given ? *({})hg_given : hg_zero;\n",
          Declare(result.spelling, "hg_zero"), index, Declare(result.spelling, "*"));
    }
    text += fmt::format("\nstatic {} {{\n{}}}\n",
                        Declare(result.spelling, fmt::format("{}_{}({})", prefix, index, fmt::join(parameters, ", "))),
                        body);
  }
  return text;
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

std::string Glue(const Program& /*program*/, const Unit& unit, std::span<const Spec> specs) {
  std::string text;
  for (const Spec& spec : specs) {
    if (!spec.problem.empty()) continue;
    // A macro of the target's name would stand in for the function.
    if (spec.unit == &unit && spec.name == spec.id && spec.name != "main") text += "\n#undef " + spec.name + '\n';
    if (spec.annotated_unit == &unit) text += SpecRunner(spec);
    if (spec.unit == &unit) text += Target(spec);
  }
  return text;
}

std::string SitesDefinition(const std::vector<Site>& sites) {
  return "\nHG_EXPORT const char hg_sites[];\nconst char hg_sites[] =" + Lines(WriteSites(sites)) + ";\n";
}

}  // namespace harnessgen
