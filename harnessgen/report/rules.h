// What each rule means, for the reports that explain themselves and for the man page.
#pragma once

#include <array>
#include <string_view>

namespace harnessgen {

struct RuleMeaning {
  std::string_view id, meaning;
  bool wasteful = false;  // It costs time, and makes no result wrong.
};

inline constexpr auto kRules = std::to_array<RuleMeaning>({
    {"cover/crash", "A valid input makes the function crash, or trip a sanitizer or an assertion."},
    {"cover/hang", "A valid input keeps the function from returning."},
    {"ct/branch", "A secret decides a jump."},
    {"ct/address", "A secret decides a memory address."},
    {"ct/variable-time", "A secret is an operand of an instruction whose time varies."},
    {"ct/cache", "A secret changes the hits and misses of the cache model."},
    {"fp/branch", "Two builds get the same values and decide a condition differently."},
    {"deps/missing", "A recipe reads a file, and a change to that file does not rerun it."},
    {"deps/redundant", "A change to a file reruns a recipe that uses nothing that comes from it.", true},
    {"deps/always-rebuilds", "A file is made again with nothing changed.", true},
    {"deps/rebuild-fails", "An incremental build fails where a clean one works."},
    {"deps/race", "A recipe needs a file, but may run before it is made."},
    {"deps/double-write", "Two unordered recipes write the same file."},
});

}  // namespace harnessgen
