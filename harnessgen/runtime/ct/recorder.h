// The memory that probes write to, and what the two calls of a pair tell each other about secrecy.
#pragma once

#include <cstddef>

#include "harnessgen/runtime/ct/difference.h"

extern "C" harnessgen::ct::ProbeState harnessgen_ct_probes;

namespace harnessgen::ct {

inline constexpr size_t kMaxTraceWords = size_t{64} << 20;

// Begins the set-up of the first (0) or the second (1) call of a pair. The probes fault after so many words.
void BeginSetUp(int call, size_t words);
// Begins the call itself, with at most `words` of those that are left, and returns what the set-up recorded.
Words BeginCall(size_t words);
Words RecordedTrace();
bool TraceIsFull();
// Null, or where each call has its kMarkBytes.
void UseMarks(const uint8_t* marks);

// Bytes that the second call marks as defined get the values that they had in the first. So the calls stay in step,
// and only what comes from other secrets can differ. This is where in the trace that first changed a value, if it did.
size_t ForcedFrom();

// Where in the trace the code first marked bytes as undefined, or SIZE_MAX.
size_t MarkedFrom();

}  // namespace harnessgen::ct
