// What the C library's functions do with their arguments.
#pragma once

#include <string_view>

namespace harnessgen::frontend {

// One letter for each argument, or nothing for a function that is not listed.
//
//   s  reads a string       t  reads up to a zero or to the length       a  appends to a string
//   r  reads bytes          w  writes bytes                              f  frees
//   n  the length           -  anything else
std::string_view RolesOf(std::string_view function);

// Whether a function that does not return ends the program on purpose, or leaves for another part of it.
bool LeavesInOrder(std::string_view function);

}  // namespace harnessgen::frontend
