// memcheck's client requests, with which code says what is secret. %rax points to the request, and %rdx gets the
// answer.
#pragma once

#include <cstdint>

namespace harnessgen::ct {

inline constexpr uint64_t kRunningOnValgrind = 0x1001, kMakeUndefined = 0x4d430001, kMakeDefined = 0x4d430002,
                          kMakeDefinedIfAddressable = 0x4d43000b;

// The bytes that code marks as undefined are changed by exclusive or with so many secret bytes, over and over.
inline constexpr uint32_t kMarkBytes = 256;

}  // namespace harnessgen::ct
