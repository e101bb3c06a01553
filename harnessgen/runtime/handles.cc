#include "harnessgen/runtime/handles.h"

#include "harnessgen/runtime/guard.h"
#include "mutators/scalar.h"

namespace harnessgen::runtime {
namespace {

// The outcomes of other calls than the target's are no goals, but inputs that lead to new ones are worth keeping.
void Aside(const auto& calls) {
  constexpr uint32_t kEarlier = 1U << 31;
  Trace& trace = *execution.trace;
  const std::span<const Event> earlier = trace.events();
  const auto goal = [](const Event& event) { return execution.sites[event.site].first_goal + event.outcome; };
  execution.aside = true;
  calls();
  execution.aside = false;
  for (const Event& event : earlier) trace.hits[goal(event)] |= kEarlier;
  for (const Event& event : trace.events().subspan(earlier.size())) {
    if (earlier.empty()) trace.aside[goal(event) / 64 % Trace::kAsideWords] |= uint64_t{1} << goal(event) % 64;
    if (trace.hits[goal(event)] < kEarlier) trace.hits[goal(event)] = 0;
  }
  for (const Event& event : earlier) trace.hits[goal(event)] &= ~kEarlier;
  trace.size = earlier.size();
  if (!earlier.empty()) return;
  trace.compared = 0;
  trace.has_aside = true;
}

}  // namespace

void* Handles::Make(const Model& model, const hg_target& target, const Shape& handle, uint8_t* recipe) {
  hg_handle made{};
  const auto call = [&](uint8_t* arguments) {
    reinterpret_cast<hg_operation*>(target.stubs[LoadBits(arguments, sizeof(uint32_t))])(arguments, &made);
  };
  const auto& [steps, count, padding] = *reinterpret_cast<const hg_recipe*>(recipe);
  const std::vector<Member>& members = model.shapes[handle.element].members;
  Aside([&] {
    call(recipe + sizeof(hg_recipe));
    for (size_t step = 0; made.object && step < count; ++step)
      call(static_cast<uint8_t*>(steps) + step * model.shapes[model.shapes[members[1].shape].element].size);
  });
  if (!made.object) Escape(Ending::kRejected, 0);
  if (made.destroy && !handle.consumed) made_.push_back(made);
  return made.object;
}

void Handles::Destroy() {
  if (made_.empty()) return;
  Aside([&] {
    for (; !made_.empty(); made_.pop_back()) made_.back().destroy(made_.back().object);
  });
}

}  // namespace harnessgen::runtime
