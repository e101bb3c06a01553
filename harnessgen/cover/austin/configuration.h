// AUSTIN's configuration file, as options of cover.
#pragma once

#include "harnessgen/cover/subject.h"

namespace harnessgen::cover::austin {

struct Configuration {
  Options options;
  bool to_screen = true, to_file = false, debug = false;
};

// `name` is for error messages.
Configuration ParseConfiguration(const std::string& text, const std::string& name);

}  // namespace harnessgen::cover::austin
