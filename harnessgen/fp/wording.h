// Decisions, results and inputs in words.
#pragma once

#include "harnessgen/fp/flips.h"

namespace harnessgen::fp {

// Of a value of the result. Empty for one that was printed.
std::string NameOf(const Seen& seen, uint32_t index);

// With as many digits as tell it from its neighbours, among floats if `single`.
std::string ShowReal(long double number, bool single = false);

// "0.5 > 0.5 is false"
std::string ShowDecision(const Site& site, const Encounter& encounter, int build);
// How near the operands came to each other: "3 ULPs apart".
std::string ShowGap(const Decision& decision);

// "result = 2", for the value that `difference` is about, or "it hangs".
std::string ShowEffect(const Seen& seen, const Difference& difference);
std::string ShowConsequence(const Flip& flip);
std::string ShowWidth(const Width& width);

// The call with its values in decimal, and its reals in hex.
std::string ShowInput(const Subject& subject, ByteView input);
std::string ShowHex(const Subject& subject, ByteView input);

}  // namespace harnessgen::fp
