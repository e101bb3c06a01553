#include "harnessgen/cover/preconditions.h"

#include <re2/re2.h>

#include <fstream>

namespace harnessgen::cover {
namespace {

bool Encloses(const Function& function, const Place& place) {
  return function.place.file == place.file && function.place.line <= place.line && place.line <= function.last_line;
}

// Whether the target opens with the assertion, or hands an argument that it does not test to one that does.
bool IsPrecondition(const Program& program, const Spec& spec, const Crash& crash, const Place& place) {
  const auto opens = [&](const Function* function) {
    return Encloses(*function, place) && std::ranges::contains(function->precondition_lines, place.line);
  };
  const auto owner = std::ranges::find_if(spec.reach, opens);
  if (!crash.assertion || owner == spec.reach.end()) return false;
  const Function &target = spec.signature(), &callee = **owner;
  if (&callee == &target) return true;
  const auto conditions =
      std::span(program.site_sources).subspan(target.first_site, target.end_site - target.first_site);
  if (spec.named && !conditions.empty()) return false;
  CallGraph graph(program);
  for (size_t from = 0; from < target.parameters.size(); ++from) {
    const RE2 own("\\b" + RE2::QuoteMeta(target.parameters[from].name) + "\\b");
    if (std::ranges::any_of(conditions, [&](const SiteSource& x) { return RE2::PartialMatch(x.text, own); })) continue;
    const Usage& usage = graph.UsagesOf(target).Of(ParameterSlot(target.key, from));
    for (size_t to = 0; to < callee.parameters.size(); ++to) {
      const RE2 name("`.*\\b" + RE2::QuoteMeta(callee.parameters[to].name) + "\\b.*`");
      if (usage.exact.contains(ParameterSlot(callee.key, to)) && RE2::PartialMatch(crash.what, name)) return true;
    }
  }
  return false;
}

// The name of the macro, if the function opens with an assertion that this build leaves out.
std::string IdleAssertion(const Function& function) {
  static const RE2 kOpening(R"((?s)[^{]*\{(?:\s|//[^\n]*|/\*.*?\*/)*(\w*(?i:assert)\w*)\s*\()", RE2::Latin1);
  if (!function.precondition_lines.empty()) return "";
  std::ifstream in(function.place.file);
  std::string text, name;
  unsigned number = 1;
  for (std::string line; number <= function.last_line && std::getline(in, line); ++number) {
    if (number >= function.place.line) text += line + '\n';
  }
  re2::StringPiece rest = text;
  const bool idle = RE2::Consume(&rest, kOpening, &name) && !RE2::PartialMatch(name, "(?i)static") &&
                    std::ranges::none_of(function.callees, [](const std::string& key) {
                      return RE2::PartialMatch(key, "(?i)assert|abort|fail|panic|fatal");
                    });
  return idle ? name : "";
}

// Likewise for all that the calls run which change the input's handles: one of them may have broken it unnoticed.
std::string IdleAssertionBefore(const Program& program, const Spec& spec, ByteView input) {
  CallGraph graph(program);
  Codec codec(spec.model);
  for (const Field& field : codec.Parse(input).fields) {
    const Shape& shape = codec.shape(field);
    if (shape.form != Form::kCall || shape.kind != Kind::kStruct) continue;
    const Operation& operation = *spec.stubs[shape.stub].operation;
    if (operation.role != Operation::Role::kChanges) continue;
    for (const Function* function : graph.ClosureOf(*operation.function).functions) {
      if (std::string macro = IdleAssertion(*function); !macro.empty()) return macro;
    }
  }
  return "";
}

}  // namespace

std::string BrokenPrecondition(const Program& program, const Spec& spec, ByteView input, const Crash& crash,
                               const Place& place) {
  if (IsPrecondition(program, spec, crash, place))
    return "an assertion that a function opens with is taken as a precondition";
  if (spec.named) return "";
  std::string macro = IdleAssertion(spec.signature());
  if (macro.empty()) macro = IdleAssertionBefore(program, spec, input);
  return macro.empty() ? "" : "the code states preconditions with " + macro + ", which this build leaves out";
}

}  // namespace harnessgen::cover
