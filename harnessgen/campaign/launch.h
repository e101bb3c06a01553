// One target of a harness binary, and the mailbox that a process of it is started with.
#pragma once

#include "afl_glue/mailbox.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen::campaign {

struct Launch {
  fs::path binary;
  std::string target;  // A spec's id.
  bool confined = true;
  std::map<std::string, std::string> environment;
};

// A mailbox, and the scratch folder that the harness runs in.
class Station {
 public:
  Station(Launch launch, Mailbox::Mode mode);
  Station(const Station&) = delete;
  Station& operator=(const Station&) = delete;
  ~Station();

  Mailbox& mailbox() const { return *mailbox_; }
  const Launch& launch() const { return launch_; }
  const fs::path& folder() const { return scratch_.path(); }
  // How to run `arguments`, which start the harness, so that it finds the mailbox and has the same addresses each time.
  Invocation Command(std::vector<std::string> arguments) const;

 private:
  Launch launch_;
  ScratchFolder scratch_;
  int descriptor_ = -1;
  Mailbox* mailbox_;
};

}  // namespace harnessgen::campaign
