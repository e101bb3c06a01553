#include "harnessgen/fp/reproducer.h"

#include "harnessgen/fp/effects.h"
#include "harnessgen/fp/indirection.h"
#include "harnessgen/fp/wording.h"
#include "harnessgen/spec/glue.h"
#include "harnessgen/spec/values.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::fp {
namespace {

std::string Letters(std::string text) {
  std::erase_if(text, [](unsigned char c) { return !std::isalnum(c); });
  return text;
}

// Makes statements that print the numbers in variables.
class Printer {
 public:
  // `differing` is the name of the value that differs most.
  Printer(const Model& model, std::string differing) : model_(model), differing_(std::move(differing)) {}

  void Print(const Shape& shape, const std::string& variable, const std::string& guard = "") {
    constexpr size_t kMost = 200;
    const auto print = [&](std::string_view format, std::string_view cast) {
      statements.push_back(fmt::format("{}flip_printf(\"%s = {}\\n\", {}, {}{});", guard, format,
                                       StringLiteral(variable), cast, variable));
    };
    if (statements.size() >= kMost) return;
    if (shape.kind == Kind::kReal) print(shape.size == 4 ? "%.9g" : "%.17g", "(double)");
    if (shape.kind == Kind::kInteger) print("%ld", "(long)");
    if (shape.kind == Kind::kZero && shape.element != 0) Print(model_.shapes[shape.element], variable, guard);
    if (shape.kind == Kind::kPointer && shape.extent == Extent::kString) print("%s", "(const char *)");
    if (shape.kind == Kind::kPointer && shape.extent != Extent::kString) {
      if (variable == "result" || Letters(variable) == Letters(differing_)) print("%d", "!!");
      PrintDifferingElement(shape, variable, guard);
    }
    for (uint32_t i = 0; shape.kind == Kind::kArray && i < shape.min_count; ++i)
      Print(model_.shapes[shape.element], fmt::format("{}[{}]", variable, i), guard);
    for (const Member& member : shape.members) {
      const std::string part = shape.form == Form::kComplex ? (member.offset ? "__imag__ " : "__real__ ") + variable
                               : member.name.empty()        ? variable
                                                            : variable + '.' + member.name;
      if (shape.form == Form::kPlain || shape.form == Form::kComplex) Print(model_.shapes[member.shape], part, guard);
    }
  }

  Words statements;

 private:
  // The program cannot tell how many elements a pointer has, so it prints only the one that is known to differ.
  void PrintDifferingElement(const Shape& pointer, const std::string& variable, const std::string& guard) {
    for (size_t at = 0; pointer.form == Form::kPlain && (at = differing_.find('[', at)) != std::string::npos; ++at) {
      if (Letters(differing_.substr(0, at)) != Letters(variable)) continue;
      return Print(model_.shapes[pointer.element], variable + differing_.substr(at, differing_.find(']', at) + 1 - at),
                   fmt::format("{}if ({}) ", guard, variable));
    }
  }

  const Model& model_;
  std::string differing_;
};

// The prologue, with callbacks that say when they are called.
std::string ReportingPrologue(const Spec& spec, const std::string& body, const fs::path& folder) {
  std::string text = Prologue({&spec}, body, folder);
  size_t first = std::string::npos;
  for (size_t i = 0; i < spec.stubs.size(); ++i) {
    if (ReportOfCall(spec, i).empty()) continue;
    const std::string name = StubName(spec, i), silent = StubDefinition(spec, i, name);
    const size_t at = text.find(silent);
    if (at != std::string::npos) text.replace(at, silent.size(), StubDefinition(spec, i, name, ReportOfCall));
    first = std::min(first, at);
  }
  return first == std::string::npos ? text : text.insert(first, FillTemplate("fp_callbacks.c.in", {}));
}

std::string ProgramText(Spec spec, ByteView input, const std::string& differing, const fs::path& folder) {
  const std::string watcher =
      FillTemplate("fp_watcher.cpp.in", {{"watch", ReadFile(Resource("include/harnessgen_fp_watch.h"))}});
  const Spec plain = spec;
  const Indirection indirection("flipping", spec);
  const Construction construction = Construct(spec, input);
  const Model& model = spec.model;
  const std::vector<Member>& results = model.shapes[model.results].members;
  const Shape& result = model.shapes[results[0].shape];
  Words statements = construction.statements;
  Printer printer(model, differing);
  const bool uses_errno = EffectsOf(spec).uses_errno;
  if (uses_errno) statements.emplace_back("*flip_errno() = 0;");
  statements.push_back(
      fmt::format("{}{};", result.size ? Declare(result.spelling, "result") + " = " : "", construction.call));
  if (uses_errno) statements.emplace_back(R"(flip_printf("errno = %d\n", *flip_errno());)");
  for (const Member& member : results) printer.Print(model.shapes[member.shape], member.name);
  Codec codec(model);
  const Sample sample = codec.Parse(input);
  for (size_t i = 0; i < sample.objects.size(); ++i) {
    const Field& field = sample.fields[sample.objects[i]];
    const Shape& pointer_shape = codec.shape(field);
    const std::string& variable = construction.objects[i];
    if (variable.empty() || !pointer_shape.written || pointer_shape.form != Form::kPlain) continue;
    const Shape array{.kind = Kind::kArray, .element = pointer_shape.element, .min_count = field.count};
    const bool elements = variable.ends_with("[]");
    printer.Print(elements ? array : model.shapes[array.element], variable.substr(0, variable.size() - 2 * elements));
  }
  std::string body;
  for (const std::string& statement : statements + printer.statements + construction.cleanup)
    body += "  " + statement + '\n';
  return FillTemplate("fp_flip.c.in", {{"prologue", ReportingPrologue(plain, body, folder)},
                                       {"watcher", HasObjects(spec) ? watcher : ""},
                                       {"pointer", indirection.declarations},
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
    const std::string text = ProgramText(spec, flip.input, NameOf(flip.seen[0], flip.difference.index), folder);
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
      if (unit.source.is_cxx) flags.emplace_back("-fno-access-control");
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
