// Replacements for the C library's ways to end a process, and for its allocator, which does not own the arguments.
#include <dlfcn.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "harnessgen/runtime/arguments.h"
#include "harnessgen/runtime/guard.h"

using namespace harnessgen;
using namespace harnessgen::runtime;

#define CALLER reinterpret_cast<uintptr_t>(__builtin_return_address(0))

namespace {

void LeaveIfRunning(int status) {
  if (!recording && !Armed()) return;
  if (recording) execution.trace->status = status & 0xff;
  Escape(Ending::kExited, 0);
}

// A request that no machine could meet fails, as it will in a test. A merely huge one would succeed on some machines
// and take long on all, so the input is dropped.
bool Affordable(size_t size) {
  constexpr size_t kLargest = 64 << 20, kImpossible = size_t{1} << 47, kBytesPerStep = 64;
  if (!Armed()) return true;
  if (size > kLargest && size < kImpossible) Escape(Ending::kRejected, 0);
  if (size <= kLargest) {
    execution.steps_left -= static_cast<int64_t>(size / kBytesPerStep);
    if (execution.steps_left < 0 && size > kBytesPerStep) OutOfSteps();
    return true;
  }
  execution.allocation_failed = true;
  errno = ENOMEM;
  return false;
}

// The argument that `pointer` is, after checking that it may be freed; null for any other memory.
Arguments::Object* OwnedArgument(void* pointer, uintptr_t caller) {
  Arguments::Object* object = recording ? Arguments::Get().Find(pointer) : nullptr;
  if (!object || (object->begin == pointer && !object->freed)) return object;
  if (!Armed()) abort();
  Escape(object->freed ? Ending::kFault : Ending::kGuess, caller);
}

}  // namespace

extern "C" {

[[noreturn]] void __real_abort();
[[noreturn]] void __real___assert_fail(const char*, const char*, unsigned, const char*);
[[noreturn]] void __real__exit(int);
void* __real_malloc(size_t);
void* __real_calloc(size_t, size_t);
void* __real_realloc(void*, size_t);
void __real_free(void*);
int __real_fclose(FILE*);

void __wrap_abort() {
  if (Armed()) Escape(Ending::kFault, CALLER);
  __real_abort();
}

void __wrap___assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
  if (Armed()) Escape(Ending::kFault, CALLER);
  __real___assert_fail(condition, file, line, function);
}

// Defined outright, so that shared libraries get this one too.
void exit(int status) noexcept {
  LeaveIfRunning(status);
  reinterpret_cast<void (*)(int)>(dlsym(RTLD_NEXT, "exit"))(status);
  __builtin_unreachable();
}

void __wrap__exit(int status) {
  LeaveIfRunning(status);
  __real__exit(status);
}
void __wrap__Exit(int status) { __wrap__exit(status); }
void __wrap_quick_exit(int status) { __wrap__exit(status); }

void* __wrap_malloc(size_t size) { return Affordable(size) ? __real_malloc(size) : nullptr; }

void* __wrap_calloc(size_t count, size_t size) {
  size_t total = 0;
  return Affordable(__builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total) ? __real_calloc(count, size)
                                                                                    : nullptr;
}

void* __wrap_realloc(void* pointer, size_t size) {
  if (!Affordable(size)) return nullptr;
  Arguments::Object* object = OwnedArgument(pointer, CALLER);
  if (!object) return __real_realloc(pointer, size);
  void* moved = size ? __real_malloc(size) : nullptr;
  if (moved) std::memcpy(moved, pointer, std::min(size, object->size));
  Arguments::Get().Free(*object);
  return moved;
}

void __wrap_free(void* pointer) {
  if (Arguments::Object* object = OwnedArgument(pointer, CALLER)) return Arguments::Get().Free(*object);
  __real_free(pointer);
}

int __wrap_fclose(FILE* stream) {
  if (recording) Arguments::Get().Closed(stream);
  return __real_fclose(stream);
}

}  // extern "C"
