#include "harnessgen/ct/subject.h"

#include "harnessgen/ct/compile.h"
#include "harnessgen/ct/declassified.h"
#include "harnessgen/ct/sites.h"
#include "harnessgen/runtime/ct/twin.h"
#include "harnessgen/spec/glue.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::ct {
namespace {

using Strings = std::vector<std::string>;

constexpr std::string_view kGluePrefix = "harnessgen_glue";

bool Names(const std::string& symbol, const std::string& function) {
  return FunctionName(symbol) == (function == "main" ? "tested_main" : FunctionName(function));
}

// No pointer can stand for a constructor, nor simply for a method. An unoptimised caller keeps them out of line too.
std::string UnoptimisedCallers(const Unit& unit, const std::vector<Spec>& specs) {
  std::string text;
  for (const Spec& spec : specs) {
    if (spec.unit == &unit && spec.problem.empty() && spec.signature().role != Function::Role::kPlain)
      text += fmt::format("HG_SPEC_ATTRIBUTES_ static void hg_call_{}(void *, void *);\n", spec.id);
  }
  return text;
}

bool MarksUndefined(const Module& module) { return module.object.assembly.contains(std::to_string(kMakeUndefined)); }

}  // namespace

Subject::Subject(const Reading& reading, Build build, const Options& options, const fs::path& folder)
    : reading_(reading),
      build_(std::move(build)),
      leakage_(options.leakage()),
      jobs_(options.threads()),
      folder_(fs::absolute(folder)),
      specs_(reading.specs),
      objects_(Compile()),
      linker_(reading.inputs.linker) {
  const fs::path executable = folder_ / "untouched", map = folder_ / "untouched.map";
  LinkUntouched(executable, map);
  probed_.emplace(ReadLinkedObjects(map), leakage_, folder_, jobs_);
  untouched_.emplace(*probed_, executable);
  CompleteModels();
}

void Subject::LinkUntouched(const fs::path& executable, const fs::path& map) {
  const fs::path data = folder_ / "no_sites.o";
  WriteFile(data, StringsObject({{"hg_sites", ""}}));
  std::vector<fs::path> objects = objects_;
  objects.insert(objects.end(), reading_.inputs.binaries.begin(), reading_.inputs.binaries.end());
  const auto link = [&] {
    const Strings flags = linker_ + Strings{data, "-Xlinker", "-Map=" + map.string(), "-Wl,--no-demangle"};
    campaign::LinkHarness({objects, flags, "runtime_ct_untouched"}, std::nullopt, executable);
  };
  try {
    link();
  } catch (const campaign::MissingSymbols& missing) {
    missing_ = missing.what();
    for (const std::string& name : missing.names) linker_ = linker_ + Strings{"-Xlinker", "--defsym=" + name + "=0"};
    link();
  }
}

std::vector<fs::path> Subject::Compile() {
  std::vector<Spec> specs = specs_;
  for (Spec& spec : specs) {
    if (!spec.callee.empty() && spec.signature().role == Function::Role::kPlain)
      spec.callee = fmt::format("HG_OPAQUE_(({}))", spec.callee);
  }
  const std::vector<Unit>& units = reading_.program.units;
  std::vector<fs::path> objects(units.size() + reading_.inputs.assembly.size());
  fs::create_directories(folder_);
  ParallelFor(objects.size(), jobs_, [&](size_t index) {
    const bool assembly = index >= units.size();
    const Source& source = assembly ? reading_.inputs.assembly[index - units.size()] : units[index].source;
    Strings command = build_.compiler + source.flags + build_.level();
    fs::path file = source.file;
    if (!assembly) {
      command = command + Strings{"-w", "-Dmain=tested_main", "-include", Resource("include/ct_prelude.h")} +
                AnnotationFlags();
      if (const std::string glue = Glue(reading_.program, units[index], specs); !glue.empty()) {
        command = command + Strings{"-include", fs::absolute(file)};
        WriteFile(file = folder_ / fmt::format("{}{}.c", kGluePrefix, index),
                  UnoptimisedCallers(units[index], specs) + glue);
      }
    }
    objects[index] = folder_ / fmt::format("{}-{}.o", index, source.file.stem().string());
    const Exit exit = CompileWithAssembly(command, file, objects[index], assembly ? "" : source.is_cxx ? "c++" : "c");
    if (!exit.ok()) throw Error("{} cannot compile {}:\n{}", build_.name(), source.file.string(), exit.err);
  });
  return objects;
}

void Subject::CompleteModels() {
  const bool marks = std::ranges::any_of(probed_->modules(), MarksUndefined);
  for (Spec& spec : specs_) {
    if (!spec.problem.empty()) continue;
    Model& model = spec.model;
    model.can_fault_unseen = true;
    model.reach.clear();
    bool marks_itself = false;
    for (const Routine& routine :
         RoutinesFrom(*probed_, [&](const Routine& root) { return Names(root.symbol, spec.name); })) {
      model.reach.push_back(routine.reach);
      marks_itself |= MarksUndefined(*routine.module);
    }
    const auto is_spec = [&](const Routine& root) { return spec.annotated && root.symbol == spec.annotated->name; };
    for (const Routine& routine : RoutinesFrom(*probed_, is_spec)) {
      if (routine.reach.depth == 0) model.reach.push_back(routine.reach);
    }
    for (Shape& shape : model.shapes) shape.is_public |= marks_itself && !spec.annotated;
    if (marks) AddMarks(model);
  }
}

std::vector<Frame> Subject::FramesAt(Spot spot) {
  std::vector<Frame> frames = untouched_->Frames(spot);
  std::erase_if(frames, [](const Frame& frame) {
    return frame.in_system() || fs::path(frame.file).filename().string().starts_with(kGluePrefix);
  });
  return frames;
}

std::string Subject::OriginOf(Spot spot) const {
  const std::string& object = spot.module->object.name;
  return std::ranges::count(objects_, fs::path(object)) ? build_.name() : object;
}

std::string Subject::WhyUnobservable(const Spec& spec) const {
  const Module* caller = probed_->Definer("hg_target_" + spec.id);
  if (caller && caller->refusal.empty()) return "";
  return fmt::format("{} cannot be observed: {}", spec.unit->source.file.string(),
                     caller ? caller->refusal : "the compiler's assembly was lost");
}

campaign::Linking Subject::Harness(bool stands_alone) {
  Settings settings{.leakage = leakage_};
  for (Spec& spec : specs_) {
    if (!spec.problem.empty()) continue;
    if (stands_alone) AddSwitch(spec.model);
    settings.models[spec.id] = WriteTarget(spec.model);
    settings.declassified_jumps[spec.id] = DeclassifiedJumps(*this, reading_.program, spec);
  }
  for (uint32_t block = 0; stands_alone && block < probed_->blocks(); ++block) {
    const std::vector<std::vector<Reader>>& words = probed_->BlockOf(block).words;
    for (uint32_t word = 0; word < words.size(); ++word) {
      if (words[word].empty()) continue;
      const std::vector<Frame> frames = FramesAt({&probed_->ModuleOf(block), words[word][0].statement});
      if (!frames.empty()) settings.lines[{block, word}] = frames[0].place();
    }
  }
  const fs::path data = folder_ / "settings.o";
  WriteFile(data, StringsObject({{"hg_sites", WriteSites(SitesOf(*probed_))},
                                 {"harnessgen_ct_settings", WriteSettings(settings)}}));

  // Members of archives go ahead of their archives, from which the linker then takes only what has no probes.
  std::vector<fs::path> objects = objects_;
  objects.insert(objects.end(), reading_.inputs.binaries.begin(), reading_.inputs.binaries.end());
  std::vector<fs::path> members;
  for (const Module& module : probed_->modules()) {
    if (module.probed.empty()) continue;
    const auto original = std::ranges::find(objects, fs::path(module.object.name));
    (original != objects.end() ? *original : members.emplace_back()) = module.probed;
  }
  objects.insert(objects.begin() + std::ssize(objects_), members.begin(), members.end());
  // Probed code refers to the models only weakly, which would not take their object from its archive.
  return {objects, linker_ + Strings{data, "-Wl,--undefined=harnessgen_ct_model_memcpy"}, "runtime_ct"};
}

}  // namespace harnessgen::ct
