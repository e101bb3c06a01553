// What a target may do that its caller can see, and so what its harness has to watch.
#pragma once

#include "harnessgen/spec/spec.h"

namespace harnessgen::fp {

// Gives the struct of results every global that the target may write, and the shapes of all that its pointers lead to.
void WidenResults(const Program& program, Spec& spec);

// The target returns or is lent C++ objects, which only harnessgen_fp_watch.h can read.
bool HasObjects(const Spec& spec);

// As in `struct hg_fp_pair`.
struct Effects {
  bool prints = false, draws = false, uses_errno = false, hides = false;
};
Effects EffectsOf(const Spec& spec);

// The statements with which the stub of a callback reports its call and its arguments.
std::string ReportOfCall(const Spec& spec, size_t stub);

}  // namespace harnessgen::fp
