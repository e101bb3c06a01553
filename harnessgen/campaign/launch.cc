#include "harnessgen/campaign/launch.h"

#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "harnessgen/toolchain/error.h"

namespace harnessgen::campaign {

Station::Station(Launch launch, Mailbox::Mode mode)
    : launch_(std::move(launch)), mailbox_(Mailbox::Create(descriptor_)) {
  if (launch_.confined && prctl(PR_GET_SECCOMP) < 0) {
    throw Error("this kernel has no seccomp, so targets cannot be confined; --no-confine runs them regardless");
  }
  launch_.binary = fs::absolute(launch_.binary);
  mailbox_->mode = mode;
  mailbox_->confined = launch_.confined;
}

Station::~Station() {
  Mailbox::Release(mailbox_);
  close(descriptor_);
}

Invocation Station::Command(std::vector<std::string> arguments) const {
  Invocation invocation{.arguments = std::move(arguments),
                        .folder = folder(),
                        .environment = launch_.environment,
                        .inherited = {descriptor_}};
  invocation.environment.insert({{kMailboxVariable, std::to_string(descriptor_)},
                                 {kTargetVariable, launch_.target},
                                 {"TMPDIR", folder()},
                                 {"ASAN_OPTIONS", "abort_on_error=1:symbolize=0:print_summary=0"}});
  invocation.before_exec = [] {
    personality(ADDR_NO_RANDOMIZE);
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
  };
  return invocation;
}

}  // namespace harnessgen::campaign
