// A report in SARIF 2.1.0, which code hosts and editors show beside the source.
#pragma once

#include "harnessgen/report/report.h"

namespace harnessgen {

Json ToSarif(const Report& report);

}  // namespace harnessgen
