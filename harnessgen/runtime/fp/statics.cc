#include "harnessgen/runtime/fp/statics.h"

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "harnessgen/runtime/fp/harnessgen_fp.h"

extern "C" char hg_data_begin[], hg_data_end[], hg_bss_begin[], hg_bss_end[];

namespace harnessgen::fp {
namespace {

using Range = std::pair<const char*, const char*>;
std::vector<Range> read;

}  // namespace

void ForgetReadStatics() { read.clear(); }

size_t HashUnreadStatics() {
  size_t hash = 0;
  const auto add = [&](const char* begin, const char* end) {
    hash = hash * 31 + std::hash<std::string_view>()({begin, end});
  };
  std::ranges::sort(read);
  for (auto [at, end] : {Range(hg_data_begin, hg_data_end), Range(hg_bss_begin, hg_bss_end)}) {
    for (const Range& range : read) {
      if (range.first < at || range.second > end) continue;
      add(at, range.first);
      at = range.second;
    }
    add(at, end);
  }
  return hash;
}

}  // namespace harnessgen::fp

void hg_fp_result(void* to, const void* variable, unsigned long size) {
  const auto* begin = static_cast<const char*>(variable);
  std::copy_n(begin, size, static_cast<char*>(to));
  harnessgen::fp::read.emplace_back(begin, begin + size);
}
