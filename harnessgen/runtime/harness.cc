#include "harnessgen/runtime/harness.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>

#include "harnessgen/runtime/aftermath.h"
#include "harnessgen/runtime/arguments.h"
#include "harnessgen/runtime/confine.h"
#include "harnessgen/runtime/guard.h"

extern "C" {
extern const hg_target* const __start_hg_targets[];
extern const hg_target* const __stop_hg_targets[];
[[gnu::weak]] extern const hg_target hg_default_target;  // Set at link time, for an emitted binary.
extern const char hg_sites[];
// A check that completes a model after the glue was compiled defines this.
[[gnu::weak]] const char* hg_final_model(const char* target);
}

namespace harnessgen::runtime {
namespace {

Harness* current;

const hg_target& ChooseTarget() {
  const char* wanted = getenv(kTargetVariable);
  if (!wanted) return &hg_default_target ? hg_default_target : **__start_hg_targets;
  for (const hg_target* target : std::span(__start_hg_targets, __stop_hg_targets)) {
    if (std::string_view(wanted) == target->name) return *target;
  }
  std::fprintf(stderr, "harnessgen: this harness has no target named %s\n", wanted);
  _exit(2);
}

}  // namespace

Harness::Harness(const hg_target& target)
    : target_(target),
      model_(ReadModel(model_text(), hg_sites)),
      codec_(model_),
      arguments_(model_.shapes[0].size / sizeof(Line) + 1),
      results_(model_.shapes[model_.results].size / sizeof(Line) + 1) {
  execution.sites = model_.sites.data();
}

std::string_view Harness::model_text() const { return hg_final_model ? hg_final_model(target_.name) : target_.model; }

std::string_view Harness::sites_text() const { return hg_sites; }

uint8_t* Harness::SetUp(ByteView input, bool thorough) {
  state_->Restore(thorough || aftermath_ != nullptr);
  Arguments::Get().Reset(layout_->model(), *build_);
  if (arguments_.size() == 1) {
    arguments_[0] = {};
  } else {
    std::ranges::fill(arguments_, Line{});
  }
  layout_->Store(input, arguments_[0].bytes, Arguments::Get());
  teardowns_ = teardown_step_ = 0;
  errno = 0;
  if (build_->spec) build_->spec(arguments_.data());
  return arguments_[0].bytes;
}

uint8_t* Harness::Call() {
  if (aftermath_) ScribbleOnStack();
  build_->call(arguments_.data(), results_.data());
  if (aftermath_) RecordAftermath(layout_->model(), results_[0].bytes, *aftermath_);
  return results_[0].bytes;
}

// The spec's body runs once more for each of its tear-down statements, and does only that one.
void Harness::TearDown() {
  for (teardown_step_ = teardowns_; teardown_step_ > 0; --teardown_step_) {
    teardowns_ = 0;
    build_->spec(arguments_.data());
  }
  Arguments::Get().DestroyHandles();
  const std::span<const Arguments::Object> objects = Arguments::Get().objects();
  for (size_t i = 0; aftermath_ && i < std::min<size_t>(aftermath_->count, objects.size()); ++i)
    aftermath_->objects[i].freed = objects[i].freed;
}

void Harness::Use(const hg_target& build, Codec& layout) {
  build_ = &build;
  layout_ = &layout;
  const Model& model = layout.model();
  arguments_.resize(model.shapes[0].size / sizeof(Line) + 1);
  results_.resize(model.shapes[model.results].size / sizeof(Line) + 1);
}

void Harness::Bind(std::string_view name, const void* value) {
  const Model& model = layout_->model();
  const auto member = std::ranges::find(model.shapes[0].members, name, &Member::name);
  std::memcpy(reinterpret_cast<uint8_t*>(arguments_.data()) + member->offset, value, model.shapes[member->shape].size);
}

void Harness::RunOnce(const Request& request, Trace& trace) {
  trace.Clear(model_);
  input_ = request.input;
  const auto body = [](void* self) { RunCheck(*static_cast<Harness*>(self), static_cast<Harness*>(self)->input_); };
  Guarded(trace, request.step_limit, body, this);
}

void Harness::Execute(const Request& request, Trace& trace, Aftermath* aftermath) {
  if (!state_) {
    state_.emplace();
    if (confinement_ && !Confine(*confinement_)) {
      std::fputs("harnessgen: this kernel cannot confine the target; --no-confine runs it regardless\n", stderr);
      _exit(2);
    }
    // The engine's own descriptors are open by now, and AFL++ keeps two at 198 and 199.
    for (int descriptor = 0; descriptor < 256; ++descriptor) {
      if (fcntl(descriptor, F_GETFD) != -1) first_descriptor_ = descriptor + 1;
    }
  }
  aftermath_ = aftermath;
  if (aftermath) aftermath->count = aftermath->results.size = aftermath->text.size = 0;
  RunOnce(request, trace);
  // The clock may have been the machine's fault, and a run should not depend on that.
  if (trace.out_of_time && request.step_limit < Search::kLongSteps) RunOnce(request, trace);
  if (aftermath && trace.ending == Ending::kExited) RecordObjects(*aftermath);
  Tidy(trace);
}

void Harness::Expose(ByteView input, Trace& trace) { RunOnce({input, 0}, trace); }

// Now and then, closes the descriptors that were leaked and looks at the memory that was.
void Harness::Tidy(const Trace& trace) {
  constexpr uint64_t kPeriod = 100'000, kWearOfAnExecution = 400;
  constexpr long kMostKilobytes = 1 << 20;
  wear_ += trace.steps + kWearOfAnExecution;
  if (wear_ < kPeriod) return;
  wear_ = 0;
  Arguments::Get().Reset(model_, target_);
  close_range(first_descriptor_, ~0U, 0);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  worn_out_ = usage.ru_maxrss > kMostKilobytes;
}

}  // namespace harnessgen::runtime

harnessgen::Target& harnessgen::Target::Get() {
  using namespace runtime;
  return *(current ? current : current = new Harness(ChooseTarget()));
}

extern "C" {
int hg_sets_up() { return !harnessgen::runtime::current || harnessgen::runtime::current->sets_up(); }
int hg_tears_down() { return harnessgen::runtime::current->TearsDown(); }
void hg_bind(const char* name, const void* value) { harnessgen::runtime::current->Bind(name, value); }
}
