#include "harnessgen/fp/effects.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <gnu/lib-names.h>
#include <re2/re2.h>

#include "harnessgen/spec/glue.h"
#include "harnessgen/spec/scalar_shapes.h"
#include "harnessgen/spec/shape_builder.h"

namespace harnessgen::fp {
namespace {

using Is = Type::Kind;

constexpr uint64_t kLargest = 4096;

bool IsReadableClass(const Type& type) {
  return type.kind == Is::kClass && !type.fields.empty() && type.size <= kLargest;
}

// Shapes for reading values of one unit's types. What cannot be read is of Kind::kZero, and has a size.
class OutputShapes {
 public:
  OutputShapes(const Unit& unit, std::vector<Shape>& shapes) : unit_(unit), shapes_(shapes) {}

  uint32_t Of(TypeId id) {
    const auto [known, added] = made_.try_emplace(id, shapes_.size());
    if (!added) return known->second;
    shapes_.emplace_back();
    Shape shape = Make(unit_.types[id]);
    shapes_[known->second] = std::move(shape);
    return known->second;
  }

 private:
  Shape Make(const Type& type) {
    if (type.kind == Is::kReal || (type.kind == Is::kInteger && type.form != Form::kWide))
      return ScalarShape(type, 0, {});
    Shape shape{.size = static_cast<uint32_t>(std::max<uint64_t>(type.size, 1)), .spelling = type.spelling};
    if (type.size > kLargest) return shape;
    if (type.kind == Is::kPointer) {
      shape.kind = Kind::kPointer;
      if (unit_.types[type.element].key == "char") shape.extent = Extent::kString;
      shape.element = Of(type.element);
    } else if (type.kind == Is::kComplex) {
      std::tie(shape.kind, shape.form) = std::pair(Kind::kStruct, Form::kComplex);
      shape.members = {{"real", Of(type.element), 0}, {"imaginary", Of(type.element), shape.size / 2}};
    } else if (type.kind == Is::kArray) {
      shape.kind = Kind::kArray;
      shape.element = Of(type.element);
      shape.min_count = shape.max_count = type.count;
    } else if (type.kind == Is::kStruct || IsReadableClass(type)) {
      shape.kind = Kind::kStruct;
      for (const Type::Field& field : type.fields) {
        shape.members.push_back({field.name, Of(field.type), static_cast<uint32_t>(field.bit_offset / 8),
                                 static_cast<uint8_t>(field.bit_offset % 8), static_cast<uint8_t>(field.bit_width)});
      }
    }
    return shape;
  }

  const Unit& unit_;
  std::vector<Shape>& shapes_;
  std::map<TypeId, uint32_t> made_;
};

bool Imports(const Spec& spec, const RE2& pattern) {
  return std::ranges::any_of(spec.imports, [&](const std::string& key) { return RE2::PartialMatch(key, pattern); });
}

bool InLibm(const std::string& name) {
  static void* const libm = dlopen(LIBM_SO, RTLD_LAZY);
  Dl_info info{};
  return dladdr(dlsym(libm, name.c_str()), &info) != 0 && std::string_view(info.dli_fname).ends_with(LIBM_SO);
}

// A function with no source that may act on the world, as `send` does.
bool ActsUnseen(const std::string& key) {
  static const RE2 kName(R"(\w+)"), kFiles("^std::.*(fstream|filebuf|filesystem)");
  static const RE2 kWatched(
      "(__builtin_|__tg_|_mm|hg_|Austin__|__ct_fuzz|__assert|__errno|__ctype).*|_*(mem|str|wcs|ato|is|to)[a-z]+(_chk)?|"
      "_*(v?(f|s|sn)?printf|f?puts|f?putc|putchar|fwrite|fflush|perror|sscanf)(_chk|_unlocked)?|"
      "(m|c|re)alloc|alloca|free|l*(abs|div)|qsort|bsearch|abort|_?[eE]xit|s?rand(om)?|[sdlm]rand48");
  if (!RE2::FullMatch(key, kName)) return RE2::PartialMatch(key, kFiles);
  return !RE2::FullMatch(key, kWatched) && !InLibm(key);
}

bool ReturnsUnshaped(const Spec& spec) {
  const Shape& result = spec.model.shapes[spec.model.shapes[spec.model.results].members[0].shape];
  return result.size == 0 && spec.unit->types[spec.signature().result].kind != Is::kVoid;
}

}  // namespace

void WidenResults(const Program& program, Spec& spec) {
  if (!spec.problem.empty()) return;
  std::vector<Shape>& shapes = spec.model.shapes;
  const Shape returned = shapes[shapes[spec.model.results].members[0].shape];
  shapes.resize(spec.model.results + 1);
  const Unit& home = program.units[spec.signature().unit];
  OutputShapes own(*spec.unit, shapes), signatures(home, shapes);
  Shape results{.kind = Kind::kStruct};
  const auto add = [&](const std::string& name, uint32_t shape) {
    results.members.push_back({name, shape, NextOffset(results.size, shapes[shape].size, 16)});
  };
  const bool kept = returned.size > 0 || IsReadableClass(home.types[spec.signature().result]);
  if (!kept) shapes.push_back(returned);
  add("result", kept ? signatures.Of(spec.signature().result) : shapes.size() - 1);
  Usages usages(spec.reach);
  spec.written.clear();
  for (const Global& global : spec.unit->globals) {
    const Type& type = spec.unit->types[global.type];
    const bool written = usages.Assigned(global.slot) || usages.Of(global.slot).writes;
    if (!written || type.size == 0 || shapes[own.Of(global.type)].kind == Kind::kZero) continue;
    spec.written.push_back(&global);
    add(global.name, own.Of(global.type));
  }
  shapes[spec.model.results] = std::move(results);

  // A pointer that the code only stores is no input, and so has had no shape.
  const std::vector<Type>& types = spec.unit->types;
  for (size_t i = 0; i < spec.model.results; ++i) {
    if (shapes[i].kind != Kind::kZero) continue;
    const auto type = std::ranges::find(types, shapes[i].spelling, &Type::spelling);
    if (type == types.end() || type->kind != Is::kPointer) continue;
    const uint32_t pointer = own.Of(type - types.begin());
    shapes[i].element = pointer;
  }
}

bool HasObjects(const Spec& spec) {
  return spec.unit->source.is_cxx &&
         (ReturnsUnshaped(spec) || std::ranges::count(spec.model.shapes, Form::kContainer, &Shape::form));
}

Effects EffectsOf(const Spec& spec) {
  static const RE2 kPrints(
      "^(__builtin_|_*)(v?f?printf|f?puts|f?putc|putchar|fwrite|perror)(_chk|_unlocked)?$|basic_ostream");
  static const RE2 kDraws("^(std::)?(rand|random|[dlm]rand48)$"), kErrno("^__errno_location$");
  const bool acts = std::ranges::any_of(spec.imports, ActsUnseen);
  return {.prints = acts || Imports(spec, kPrints),
          .draws = Imports(spec, kDraws),
          .uses_errno = Imports(spec, kErrno),
          .hides = acts || (ReturnsUnshaped(spec) && !HasObjects(spec))};
}

std::string ReportOfCall(const Spec& spec, size_t index) {
  const Stub& stub = spec.stubs[index];
  if (stub.operation || !stub.library_function.empty()) return "";
  std::string name = fmt::format("callback {}", index + 1);
  for (const Shape& shape : spec.model.shapes) {
    for (const Member& member : shape.members) {
      const Shape& part = spec.model.shapes[member.shape];
      if (part.form == Form::kCallback && part.stub == index) name = member.name;
    }
  }
  const std::vector<Type>& types = stub.unit->types;
  std::string text = fmt::format("  hg_fp_called_back({});\n", StringLiteral(name));
  if (types[stub.type].variadic) text += "  hg_fp_passed(0, -1);\n";
  for (size_t i = 0; const TypeId parameter : types[stub.type].parameters) {
    const Type &type = types[parameter], &pointee = types[type.element];
    const std::string argument = fmt::format("hg_{}", i++);
    if (type.kind == Is::kReal || type.kind == Is::kInteger) {
      text += fmt::format("  hg_fp_passed((long double){}, {});\n", argument, type.kind == Is::kReal ? type.size : 0);
    } else if (type.kind == Is::kPointer && type.to_const && pointee.key == "char") {
      text += fmt::format("  hg_fp_passed_text({});\n", argument);
    } else if (type.kind != Is::kPointer || pointee.kind != Is::kVoid || type.to_const) {  // Not the caller's context.
      text += "  hg_fp_passed(0, -1);\n";
    }
  }
  return text;
}

}  // namespace harnessgen::fp
