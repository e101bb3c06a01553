// What the front end makes of the sources, under ct's rules for inputs.
#pragma once

#include "harnessgen/ct/options.h"
#include "harnessgen/spec/spec.h"

namespace harnessgen::ct {

struct Reading {
  // `flags` are those of a build, which may define macros or choose a dialect.
  Reading(const Options& options, const std::vector<std::string>& flags);
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;

  Inputs inputs;
  Program program;
  std::vector<Spec> specs;
  std::map<std::string, std::vector<std::string>> unvaried;  // For each spec's id, the globals that stay as they start.
};

}  // namespace harnessgen::ct
