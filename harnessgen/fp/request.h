// What the user asked fp for.
#pragma once

#include "harnessgen/campaign/options.h"
#include "harnessgen/report/report.h"
#include "harnessgen/spec/annotation.h"

namespace harnessgen::fp {

struct Ranges {
  Interval magnitudes{1e-3, 1e3};
  std::map<std::string, Interval> named;  // For the parameters and fields with these names.
};

struct Request {
  campaign::Options options;
  std::vector<std::string> builds, pairs, range_texts;
  std::string start;

  Ranges ranges() const;
  std::vector<std::string> start_values() const;
};

// `request` has to outlive the command.
cli::Command MakeCommand(std::string summary, Request& request, bool searches);

// All of a request that says what is built.
Json ToJson(const Request& request);
Request RequestFromJson(const Json& json);

}  // namespace harnessgen::fp
