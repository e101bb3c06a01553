// Copies what a call left behind into the mailbox, for the tests that harnessgen writes.
#pragma once

#include "afl_glue/mailbox.h"

namespace harnessgen::runtime {

void RecordAftermath(const Model& model, const uint8_t* results, Aftermath& aftermath);
void RecordObjects(Aftermath& aftermath);

// Gives uninitialised variables a value that they will not have in another build, so that no test comes to rely on it.
void ScribbleOnStack();

}  // namespace harnessgen::runtime
