// The memory that arguments point to. Each object has a slot of its own, far from the others and the same in every
// execution, so that any access outside it is caught and the address alone tells which object was meant.
#pragma once

#include <cstdio>
#include <vector>

#include "afl_glue/mailbox.h"
#include "harnessgen/runtime/handles.h"
#include "mutators/codec.h"

namespace harnessgen::runtime {

class Arguments final : public Storage {
 public:
  struct Object {
    uint8_t* begin = nullptr;
    size_t size = 0;
    const Shape* pointer = nullptr;
    size_t window = 0;  // The bytes of the slot that are mapped.
    bool freed = false;
  };

  static Arguments& Get() {
    static auto* const arguments = new Arguments;
    return *arguments;
  }

  // From now on an object begins at the same address whatever its length, unless that is a guess.
  void FixStarts() { fixed_starts_ = true; }
  // Forgets the objects of the last input.
  void Reset(const Model& model, const hg_target& target);
  uint8_t* Allocate(const Shape& pointer, size_t bytes) override;
  void* Wrap(const Shape& pointer, uint8_t* elements, uint32_t count) override;

  // The object whose slot holds the address, or null.
  Object* Find(const volatile void* address) {
    const size_t slot = (reinterpret_cast<uintptr_t>(address) - slots_) / kSlot;
    return slot < used_ ? &objects_[slot] : nullptr;
  }
  std::span<const Object> objects() const { return std::span(objects_).first(used_); }
  std::span<FILE* const> streams() const { return streams_; }
  void Free(Object& object);
  void Closed(FILE* stream) { std::erase(streams_, stream); }
  const void* NextResult(uint32_t stub);
  void DestroyHandles() { handles_.Destroy(); }

  // Whose fault a bad access is. For Ending::kShort it fills in the trace's object and need.
  Ending Blame(uintptr_t address, size_t size, Trace& trace);

 private:
  static constexpr size_t kSlot = 64 << 20;
  static constexpr size_t kMargin = size_t{32} << 30;  // What a 32-bit index can reach.

  struct Results {
    const uint8_t* values = nullptr;
    uint32_t size = 0, count = 0, next = 0;
  };

  Arguments();
  size_t MostRoom(const Shape& pointer, size_t bytes) const;

  uintptr_t slots_;
  std::vector<Object> objects_;
  size_t used_ = 0;
  bool fixed_starts_ = false;
  std::vector<Results> results_;  // For each stub.
  std::vector<FILE*> streams_;
  Handles handles_;
  const Model* model_ = nullptr;
  const hg_target* target_ = nullptr;
};

}  // namespace harnessgen::runtime
