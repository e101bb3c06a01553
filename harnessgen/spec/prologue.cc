// What comes before constructions in a file.
#include <re2/re2.h>

#include "harnessgen/spec/glue.h"
#include "harnessgen/spec/values.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen {
namespace {

std::string IncludeLine(const fs::path& file, const fs::path& folder) {
  const fs::path absolute = fs::weakly_canonical(fs::absolute(file).parent_path()) / file.filename();
  const fs::path relative =
      folder.empty() ? absolute : absolute.lexically_relative(fs::weakly_canonical(fs::absolute(folder)));
  return fmt::format("#include \"{}\"\n",
                     (relative.native().size() < absolute.native().size() ? relative : absolute).string());
}

}  // namespace

bool HasStatements(const Spec& spec) {
  return std::ranges::any_of(spec.annotations, [](const Annotation& x) {
    return x.kind == Annotation::Kind::kSetUp || x.kind == Annotation::Kind::kTearDown ||
           x.kind == Annotation::Kind::kHandle;
  });
}

std::string StubName(const Spec& spec, size_t index) {
  return "stub_" + Fingerprint(StubDefinition(spec, index, "")).substr(0, 8);
}

std::string UsedParagraphs(const std::string& template_name, std::string_view code) {
  static const RE2 kDefined(R"((?m)^(?:#define |\} |[a-z][^(\n]*?)(\w+)[(\[])");
  const std::string text = FillTemplate(template_name, {});
  std::string used;
  for (size_t end = text.size(); end > 0;) {
    const size_t gap = end > 3 ? text.rfind("\n\n", end - 3) : std::string::npos,
                 begin = gap == std::string::npos ? 0 : gap + 1;
    const std::string paragraph = text.substr(begin, end - begin);
    std::string name;
    RE2::PartialMatch(paragraph, kDefined, &name);
    if (code.contains(name) || used.contains(name)) used.insert(0, paragraph);
    end = begin;
  }
  return used;
}

std::vector<const Unit*> IncludedUnits(const Spec& spec) {
  // The spec's statements may use what only its own file declares.
  if (HasStatements(spec) && spec.annotated_unit && spec.annotated_unit != spec.unit)
    return {spec.unit, spec.annotated_unit};
  return {spec.unit};
}

std::string Prologue(const std::vector<const Spec*>& specs, std::string_view code, const fs::path& folder) {
  std::string includes, stubs;
  for (const Unit* unit : IncludedUnits(*specs[0])) includes += IncludeLine(unit->source.file, folder);
  std::map<std::string, std::string> definitions;
  std::set<std::string_view> names;
  for (const Spec* spec : specs) {
    for (const Shape& shape : spec->model.shapes) {
      for (const Member& member : shape.members) names.insert(member.name);
    }
    stubs += CalleeDeclaration(*spec);
    for (size_t index = 0; index < spec->stubs.size(); ++index) {
      if (!spec->stubs[index].operation)
        definitions.emplace(StubName(*spec, index), StubDefinition(*spec, index, StubName(*spec, index)));
    }
  }
  // A macro that the source defines later than a field or a parameter may have that one's name.
  static const RE2 kMacro(R"(\n#define (\w+) )", RE2::Latin1);
  re2::StringPiece rest = specs[0]->unit->probed;
  for (std::string name; RE2::FindAndConsume(&rest, kMacro, &name);) {
    if (names.erase(name) > 0 && code.contains(name)) includes += "#undef " + name + '\n';
  }
  for (const auto& [name, definition] : definitions) {
    if (code.contains(name)) stubs += definition;
  }
  return FillTemplate("prologue.c.in", {{"includes", includes},
                                        {"helpers", UsedParagraphs("helpers.c.in", stubs + std::string(code))},
                                        {"stubs", stubs}});
}

}  // namespace harnessgen
