// The code under test, as the engines' adapters see it. harnessgen/runtime implements this.
#pragma once

#include <string>
#include <vector>

#include "afl_glue/mailbox.h"
#include "mutators/search.h"

namespace harnessgen {

class Target {
 public:
  // The binary's one target, or the one that kTargetVariable names.
  static Target& Get();

  virtual ~Target() = default;
  virtual const Model& model() const = 0;
  virtual std::string_view model_text() const = 0;
  virtual std::string_view sites_text() const = 0;

  // From the first execution on, the process can write nowhere but in these folders.
  virtual void ConfineTo(std::vector<std::string> folders) = 0;
  // Runs one input, and survives whatever it does.
  virtual void Execute(const Request& request, Trace& trace, Aftermath* aftermath) = 0;
  // Runs it with no limit and no net, so that a fault crashes the process and a hang hangs it.
  virtual void Expose(ByteView input, Trace& trace) = 0;
  // It has leaked so much that the process should be replaced.
  virtual bool worn_out() const = 0;
};

}  // namespace harnessgen
