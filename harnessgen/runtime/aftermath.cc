#include "harnessgen/runtime/aftermath.h"

#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "harnessgen/runtime/arguments.h"
#include "harnessgen/runtime/sanitizer.h"

namespace harnessgen::runtime {
namespace {

// The pointer may be to anything, so each byte is read by the kernel, which fails where a load would crash.
void RecordText(const char* text, Aftermath& aftermath) {
  for (uint32_t i = 0; i < sizeof aftermath.text.bytes; ++i) {
    const iovec to{&aftermath.text.bytes[i], 1}, from{const_cast<char*>(text + i), 1};
    if (syscall(SYS_process_vm_readv, getpid(), &to, 1, &from, 1, 0) != 1) return;
    if (__asan_region_is_poisoned && __asan_region_is_poisoned(text + i, 1)) return;
    if (aftermath.text.bytes[i] != 0) continue;
    aftermath.text.size = i + 1;
    return;
  }
}

}  // namespace

void RecordObjects(Aftermath& aftermath) {
  aftermath.count = aftermath.memory.size = 0;
  for (const Arguments::Object& object : Arguments::Get().objects()) {
    constexpr size_t kLargest = 16 << 10;
    const uint32_t size =
        object.freed ? 0 : std::min({object.size, kLargest, sizeof aftermath.memory.bytes - aftermath.memory.size});
    aftermath.objects[aftermath.count++] = {reinterpret_cast<uintptr_t>(object.begin), aftermath.memory.size, size,
                                            object.freed};
    std::memcpy(aftermath.memory.bytes + aftermath.memory.size, object.begin, size);
    aftermath.memory.size += size;
  }
}

void RecordAftermath(const Model& model, const uint8_t* results, Aftermath& aftermath) {
  const Shape& shape = model.shapes[model.results];
  aftermath.results.Set(results, shape.size);
  if (!shape.members.empty() && model.shapes[shape.members[0].shape].extent == Extent::kString) {
    const auto* text = reinterpret_cast<const char*>(LoadBits(results, sizeof(void*)));
    if (text) RecordText(text, aftermath);
  }
  RecordObjects(aftermath);
}

[[gnu::noinline]] void ScribbleOnStack() {
  volatile uint64_t stack[2048];
  for (volatile uint64_t& word : stack) word = 0xa5a5a5a5a5a5a5a5;
}

}  // namespace harnessgen::runtime
