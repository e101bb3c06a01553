// A report as one page that needs no other file and no network.
#pragma once

#include "harnessgen/report/report.h"

namespace harnessgen {

// The page holds the report and the sources that it speaks of as data, which its script draws.
std::string ToHtml(const Report& report);

}  // namespace harnessgen
