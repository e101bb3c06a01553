#include "harnessgen/runtime/arguments.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "harnessgen/runtime/guard.h"
#include "harnessgen/runtime/sanitizer.h"

namespace harnessgen::runtime {
namespace {

constexpr size_t kPage = 4096, kRedZone = 2 * kPage;

}  // namespace

Arguments::Arguments() {
  void* region = mmap(nullptr, 2 * kMargin + Aftermath::kMaxObjects * kSlot, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (region == MAP_FAILED) {
    perror("harnessgen: cannot reserve address space for the arguments (is there a `ulimit -v`?)");
    abort();
  }
  slots_ = reinterpret_cast<uintptr_t>(region) + kMargin;
  objects_.resize(Aftermath::kMaxObjects);
}

void Arguments::Reset(const Model& model, const hg_target& target) {
  model_ = &model;
  target_ = &target;
  used_ = 0;
  results_.clear();
  handles_.Reset();
  while (!streams_.empty()) {
    FILE* stream = streams_.back();
    streams_.pop_back();
    fclose(stream);
  }
}

// In whole cache lines.
size_t Arguments::MostRoom(const Shape& pointer, size_t bytes) const {
  constexpr size_t kLine = 64;
  const size_t count = size_t{pointer.max_count} * (1 + pointer.roomy()) + (pointer.extent == Extent::kString);
  return (std::clamp(count * model_->shapes[pointer.element].size, bytes, kSlot / 4) + kLine - 1) & -kLine;
}

uint8_t* Arguments::Allocate(const Shape& pointer, size_t bytes) {
  if (used_ == objects_.size() || bytes > kSlot / 4) Escape(Ending::kRejected, 0);
  Object& object = objects_[used_];
  auto* middle = reinterpret_cast<uint8_t*>(slots_ + used_ * kSlot + kSlot / 2);
  // With a sanitizer, red zones surround the object. Without, it ends where the mapping does.
  const bool sanitized = __asan_poison_memory_region != nullptr;
  const size_t room = fixed_starts_ && pointer.extent != Extent::kGuessed ? MostRoom(pointer, bytes) : bytes;
  if (room + 3 * kRedZone > object.window) {
    object.window = std::min((2 * room + 4 * kRedZone) / kPage * kPage, kSlot / 2);
    uint8_t* window = sanitized ? middle - kRedZone : middle - object.window;
    mprotect(window, object.window, PROT_READ | PROT_WRITE);
    if (sanitized) __asan_poison_memory_region(window, object.window);
    object.size = 0;
  }
  object.begin = sanitized ? middle + used_ * 192 % kPage : middle - room;  // The offset spreads them over the cache.
  if (sanitized && (bytes != object.size || object.freed)) {
    __asan_poison_memory_region(object.begin, (object.size + 7) / 8 * 8);
    __asan_unpoison_memory_region(object.begin, bytes);
  }
  object.size = bytes;
  object.pointer = &pointer;
  object.freed = false;
  ++used_;
  std::memset(object.begin, 0, bytes);
  return object.begin;
}

void* Arguments::Wrap(const Shape& pointer, uint8_t* elements, uint32_t count) {
  if (pointer.form == Form::kHandle) return handles_.Make(*model_, *target_, pointer, elements);
  if (pointer.form == Form::kStream) {
    FILE* stream = fdopen(memfd_create("stream", MFD_CLOEXEC), "w+");
    if (!stream) Escape(Ending::kRejected, 0);
    fwrite(elements, 1, count, stream);
    fseek(stream, 0, SEEK_SET);
    return streams_.emplace_back(stream);
  }
  if (results_.size() <= pointer.stub) results_.resize(pointer.stub + 1);
  results_[pointer.stub] = {.values = elements, .size = model_->shapes[pointer.element].size, .count = count};
  return reinterpret_cast<void*>(target_->stubs[pointer.stub]);
}

const void* Arguments::NextResult(uint32_t stub) {
  if (stub >= results_.size() || results_[stub].count == 0) return nullptr;
  Results& results = results_[stub];
  return results.values + size_t{results.next++ % results.count} * results.size;
}

void Arguments::Free(Object& object) {
  object.freed = true;
  if (__asan_poison_memory_region) __asan_poison_memory_region(object.begin, (object.size + 7) / 8 * 8);
}

Ending Arguments::Blame(uintptr_t address, size_t size, Trace& trace) {
  const Object* object = Find(reinterpret_cast<void*>(address));
  const auto begin = object ? reinterpret_cast<uintptr_t>(object->begin) : 0;
  if (object && address + kSlot / 8 > begin && address < begin + kSlot / 8) {
    if (object->pointer->certain || object->freed) return Ending::kFault;
    if (address < begin || (object->pointer->extent != Extent::kGuessed && !object->pointer->roomy()))
      return Ending::kGuess;
    trace.object = object - objects_.data();
    trace.needed = std::min<size_t>(address - begin + std::min<size_t>(size, UINT32_MAX), UINT32_MAX);
    return Ending::kShort;
  }
  // A wild address does not say which pointer it came from, so it is a fault only if no extent is a guess.
  const bool wild =
      address - (slots_ - kMargin) < 2 * kMargin + objects_.size() * kSlot || address == 0 || address >> 47;
  const auto guessed = [](const Object& other) { return !other.pointer->certain && other.pointer->max_count > 1; };
  return wild && std::ranges::any_of(objects(), guessed) ? Ending::kGuess : Ending::kFault;
}

}  // namespace harnessgen::runtime
