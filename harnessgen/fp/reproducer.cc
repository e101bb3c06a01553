#include "harnessgen/fp/reproducer.h"

#include "harnessgen/spec/glue.h"
#include "harnessgen/spec/values.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::fp {
namespace {

// Statements that print the numbers in a variable.
void Print(const Model& model, const Shape& shape, const std::string& variable, Words& statements) {
  constexpr size_t kMost = 200;
  const auto print = [&](std::string_view format, std::string_view cast) {
    statements.push_back(
        fmt::format("flip_printf(\"%s = {}\\n\", {}, {}{});", format, StringLiteral(variable), cast, variable));
  };
  if (statements.size() >= kMost) return;
  if (shape.kind == Kind::kReal) print(shape.size == 4 ? "%.9g" : "%.17g", "(double)");
  if (shape.kind == Kind::kInteger) print("%ld", "(long)");
  if (shape.kind == Kind::kPointer && shape.extent == Extent::kString) print("%s", "(const char *)");
  if (shape.kind == Kind::kPointer && shape.extent != Extent::kString && variable == "result") print("%d", "!!");
  for (uint32_t i = 0; shape.kind == Kind::kArray && i < shape.min_count; ++i) {
    Print(model, model.shapes[shape.element], fmt::format("{}[{}]", variable, i), statements);
  }
  for (const Member& member : shape.members) {
    const std::string part = shape.form == Form::kComplex ? (member.offset ? "__imag__ " : "__real__ ") + variable
                             : member.name.empty()        ? variable
                                                          : variable + '.' + member.name;
    if (shape.form == Form::kPlain || shape.form == Form::kComplex)
      Print(model, model.shapes[member.shape], part, statements);
  }
}

std::string ProgramText(Spec spec, ByteView input, const fs::path& folder) {
  const std::string watcher =
      FillTemplate("fp_watcher.cpp.in", {{"watch", ReadFile(Resource("include/harnessgen_fp_watch.h"))}});
  const Spec plain = spec;
  const std::string pointer = CallThrough("flipping", spec);
  const Construction construction = Construct(spec, input);
  const Model& model = spec.model;
  const std::vector<Member>& results = model.shapes[model.results].members;
  const Shape& result = model.shapes[results[0].shape];
  Words statements = construction.statements, prints;
  statements.push_back(
      fmt::format("{}{};", result.size ? Declare(result.spelling, "result") + " = " : "", construction.call));
  for (const Member& member : results) Print(model, model.shapes[member.shape], member.name, prints);
  Codec codec(model);
  const Sample sample = codec.Parse(input);
  for (size_t i = 0; i < sample.objects.size(); ++i) {
    const Field& field = sample.fields[sample.objects[i]];
    const Shape& pointer_shape = codec.shape(field);
    const std::string& variable = construction.objects[i];
    if (variable.empty() || !pointer_shape.written || pointer_shape.form != Form::kPlain) continue;
    const Shape array{.kind = Kind::kArray, .element = pointer_shape.element, .min_count = field.count};
    const bool elements = variable.ends_with("[]");
    Print(model, elements ? array : model.shapes[array.element], variable.substr(0, variable.size() - 2 * elements),
          prints);
  }
  std::string body;
  for (const std::string& statement : statements + prints + construction.cleanup) body += "  " + statement + '\n';
  return FillTemplate("fp_flip.c.in", {{"prologue", Prologue({&plain}, body, folder)},
                                       {"watcher", HasObjects(spec) ? watcher : ""},
                                       {"pointer", pointer},
                                       {"body", body}});
}

// A file of the finding's own is named from the script's folder.
std::string Word(const fs::path& file, const fs::path& folder) {
  return file.native().starts_with(folder.native())
             ? "\"$here\"/" + ShellQuote(file.lexically_relative(folder).string())
             : ShellQuote(file.string());
}

}  // namespace

fs::path WriteReproducer(const Flip& flip, const Inputs& inputs, const fs::path& folder) {
  std::string builds, first_text;
  for (const int index : {0, 1}) {
    const Side& side = flip.subject->sides[index];
    std::vector<Unit> units;
    for (const Unit& unit : side.reading->program.units) {
      Source& source =
          units.emplace_back(Unit{.source = unit.source, .types = unit.types, .headers = unit.headers}).source;
      source.flags = side.reading->user_flags[units.size() - 1];
      if (!side.build.precision) continue;
      source.flags = WithoutForcedIncludes(source.flags);
      source.file = folder / "rewritten" / fmt::format("{}-{}", units.size(), unit.source.file.filename().string());
      WriteFile(source.file, ReadFile(unit.source.file));
    }
    const auto copy_of = [&](const Unit* unit) {
      return unit ? &units[unit - side.reading->program.units.data()] : nullptr;
    };
    Spec spec = *side.spec;
    std::tie(spec.unit, spec.annotated_unit, spec.model) =
        std::tuple(copy_of(spec.unit), copy_of(spec.annotated_unit), side.layout);
    const std::string text = ProgramText(spec, flip.input, folder);
    const bool shared = index == 0 || text == first_text;
    const fs::path program =
        folder / fmt::format("flip{}.{}", shared ? "" : "2", spec.unit->source.is_cxx ? "cpp" : "c");
    WriteFile(program, text);
    first_text = text;

    std::string objects;
    builds += fmt::format("\necho {}\n", ShellQuote(side.build.label() + ':'));
    for (const Unit& unit : units) {
      // The program includes the target's file, and that of a spec whose statements it runs.
      if (&unit != spec.unit && &unit == spec.annotated_unit &&
          !std::ranges::count(spec.reach, &unit - units.data(), &Function::unit))
        continue;
      Words flags = side.build.FlagsFor(unit.source) + Words{"-w", "-ffunction-sections", "-fdata-sections"};
      if (side.reading->program.units[&unit - units.data()].includes_annotations)
        flags = flags + Words{"-isystem", Resource("include")};
      if (&unit != spec.unit)
        flags =
            flags + Words{"-Dmain=tested_main",
                          "-DAustin__Assume(...)=", "-DAustin__Assume__Init(...)=", "-DAustin__Assume__Array(...)="};
      const std::string object = fmt::format(" \"$work/{}.o\"", &unit - units.data());
      builds += fmt::format("{} -x {} -c {} -o{}\n", ShellJoin(Words{side.build.compiler} + flags),
                            unit.source.is_cxx ? "c++" : "c",
                            Word(&unit == spec.unit ? program : unit.source.file, folder), object);
      objects += object;
    }
    Words rest;
    for (const Source& source : inputs.assembly) rest.push_back(source.file);
    rest.insert(rest.end(), inputs.binaries.begin(), inputs.binaries.end());
    rest = rest + side.reading->user_flags[0] + side.build.flags + inputs.linker + Words{"-Wl,--gc-sections", "-lm"};
    if (inputs.has_cxx()) rest.emplace_back("-lstdc++");
    builds +=
        fmt::format("{}{} {} -o \"$work/flip\"\n(cd \"$work\" && timeout 5 ./flip) || echo \"ended with status $?\"\n",
                    ShellQuote(side.build.compiler), objects, ShellJoin(rest));
  }
  fs::path script = folder / "show.sh";
  WriteFile(script, FillTemplate("fp_show.sh.in", {{"builds", builds}}));
  return script;
}

}  // namespace harnessgen::fp
