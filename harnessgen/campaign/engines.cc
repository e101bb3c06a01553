#include "harnessgen/campaign/engines.h"

#include "harnessgen/toolchain/installation.h"

namespace harnessgen::campaign {
namespace {

// The runtime has its own limits on time and memory, and the search its own corpus.
Invocation LibFuzzer(const Station& station, const std::string& seed) {
  return station.Command({station.launch().binary,
                          "-seed=" + seed,
                          fmt::format("-max_len={}", kMaxInput),
                          "-len_control=0",
                          "-timeout=0",
                          "-rss_limit_mb=0",
                          "-malloc_limit_mb=0",
                          "-detect_leaks=0",
                          "-verbosity=0",
                          "-reload=0",
                          "-mutate_depth=1000",
                          "-entropic=0",
                          "-cross_over=0",
                          "-reduce_inputs=0",
                          "-purge_allocator_interval=-1",
                          "-handle_int=0",
                          "-handle_term=0",
                          "-handle_xfsz=0",
                          "-handle_usr1=0",
                          "-handle_usr2=0"});
}

Invocation Afl(const Station& station, const std::string& seed, const Team& team, unsigned member) {
  const Mailbox& mailbox = station.mailbox();
  WriteFile(station.folder() / "afl-seeds/zero", std::string(1, '\0'));
  const std::string name = team.size() == 1 ? "default" : member == 0 ? "main" : fmt::format("secondary{}", member);
  fs::remove_all(team.folder() / name);
  std::vector<std::string> arguments = {
      "afl-fuzz", "-i", "afl-seeds", "-o", team.folder(), "-s", seed, "-t", "60000", "-G", std::to_string(kMaxInput)};
  if (team.size() > 1) arguments.insert(arguments.end(), {member == 0 ? "-M" : "-S", name});
  const bool own_stages_only = mailbox.strategies.text() == "engine";
  if (own_stages_only && mailbox.max_executions)
    arguments = arguments + std::vector<std::string>{"-E", std::to_string(mailbox.max_executions)};
  Invocation invocation = station.Command(arguments + std::vector<std::string>{"--", station.launch().binary});
  for (const char* name :
       {"AFL_NO_UI", "AFL_QUIET", "AFL_SKIP_CPUFREQ", "AFL_NO_AFFINITY", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES",
        "AFL_FAST_CAL", "AFL_DISABLE_TRIM", "AFL_NO_STARTUP_CALIBRATION"}) {
    invocation.environment[name] = "1";
  }
  invocation.environment["AFL_CUSTOM_MUTATOR_LIBRARY"] = Resource("libafl_mutator.so");
  // AFL++ picks its own stages by the clock, so they would make a budget of executions unrepeatable.
  const bool own_stages =
      mailbox.strategies.text().contains("engine") || (mailbox.strategies.size == 0 && !mailbox.max_executions);
  if (!own_stages) invocation.environment["AFL_CUSTOM_MUTATOR_ONLY"] = "1";
  return invocation;
}

}  // namespace

Invocation EngineCommand(Engine engine, const Station& station, const Team& team, unsigned member) {
  const std::string seed = std::to_string(station.mailbox().seed % INT32_MAX + 1);  // To both engines, 0 means any.
  return engine == Engine::kAfl ? Afl(station, seed, team, member) : LibFuzzer(station, seed);
}

}  // namespace harnessgen::campaign
