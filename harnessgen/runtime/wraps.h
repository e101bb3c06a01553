// The functions that a harness is linked with --wrap for. wraps.cc and sanitizer_wraps.cc define the replacements.
#pragma once

#include <array>

namespace harnessgen::runtime {

inline constexpr std::array kWrapped = {"abort",  "__assert_fail", "_exit",   "_Exit", "quick_exit",
                                        "malloc", "calloc",        "realloc", "free",  "fclose"};

inline constexpr std::array kWrappedWithAddressSanitizer = {
    "__asan_report_load1",  "__asan_report_load2",  "__asan_report_load4",   "__asan_report_load8",
    "__asan_report_load16", "__asan_report_load_n", "__asan_report_store1",  "__asan_report_store2",
    "__asan_report_store4", "__asan_report_store8", "__asan_report_store16", "__asan_report_store_n",
    "__asan_memcpy",        "__asan_memmove",       "__asan_memset",         "__sanitizer_acquire_crash_state"};

}  // namespace harnessgen::runtime
