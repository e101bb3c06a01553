// libFuzzer's hooks. The search lives in the harness's own process.
#include <unistd.h>

#include <filesystem>
#include <random>

#include "afl_glue/driver.h"
#include "afl_glue/session.h"
#include "mutators/mutator.h"

extern "C" {
size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);
void __sanitizer_cov_8bit_counters_init(uint8_t* begin, uint8_t* end);
void __sanitizer_cov_pcs_init(const uintptr_t* begin, const uintptr_t* end);
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);
[[gnu::weak]] extern const char hg_has_no_probes;
}

namespace harnessgen {
namespace {

Driver* driver;
Session* session;
uint8_t* counters;
bool proposed;
std::vector<Bytes>* corpus;  // What libFuzzer ran before its first mutation.

// libFuzzer writes its corpus and its crashes from the confined process, so those folders have to stay writable.
std::vector<std::string> EngineFolders(std::vector<char*>& arguments) {
  namespace fs = std::filesystem;
  static char default_prefix[] = "-artifact_prefix=artifacts/";
  const auto has = [&](std::string_view flag) {
    return std::ranges::any_of(arguments, [&](std::string_view argument) { return argument.starts_with(flag); });
  };
  std::error_code ignored;
  const bool replays = std::any_of(arguments.begin() + 1, arguments.end(),
                                   [&](char* path) { return fs::is_regular_file(path, ignored); });
  if (!replays && !has("-artifact_prefix=") && !has("-exact_artifact_path=")) {
    fs::create_directory("artifacts", ignored);
    arguments.insert(arguments.begin() + 1, default_prefix);
  }
  std::vector<std::string> folders;
  for (const std::string_view argument : std::span(arguments).subspan(1)) {
    const std::string_view flag = argument.substr(0, argument.find('=') + 1);
    const fs::path value = argument.substr(flag.size());
    if (flag == "-artifact_prefix=" || flag.ends_with("_path=") || flag.ends_with("_file=")) {
      folders.push_back(value.has_parent_path() ? value.parent_path() : ".");
    } else if (flag == "-features_dir=" || (!argument.starts_with('-') && fs::is_directory(argument, ignored))) {
      folders.emplace_back(argument.starts_with('-') ? value : argument);
    }
  }
  return folders;
}

// With no probes there is nothing to search by, so libFuzzer chooses the input, and half of the changes are typed.
size_t MutateInPlace(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  static Codec codec(driver->target().model());
  static Random random(seed);
  static Mutator mutator(codec, random);
  static Sample donor = codec.Parse({});
  if (seed % 2) return LLVMFuzzerMutate(data, size, capacity);
  Sample sample = codec.Parse({data, size});
  Bytes bytes;
  mutator.Mutate(sample, donor, bytes);
  donor = std::move(sample);
  if (bytes.empty() || bytes.size() > capacity) return LLVMFuzzerMutate(data, size, capacity);
  std::ranges::copy(bytes, data);
  return bytes.size();
}

}  // namespace
}  // namespace harnessgen

using namespace harnessgen;

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  driver = new Driver;
  corpus = new std::vector<Bytes>;
  // The probes' outcomes stand in for the compiler's coverage. libFuzzer wants a code address for each counter.
  // When harnessgen drives, it keeps the corpus itself, and libFuzzer need not scan them after every execution.
  const size_t count = driver->stand_alone() ? driver->counters() : 1;
  counters = new uint8_t[count]{};
  auto* addresses = new uintptr_t[2 * count]{};
  for (size_t i = 0; i < count; ++i) addresses[2 * i] = reinterpret_cast<uintptr_t>(&LLVMFuzzerTestOneInput);
  __sanitizer_cov_8bit_counters_init(counters, counters + count);
  __sanitizer_cov_pcs_init(addresses, addresses + 2 * count);
  if (!driver->stand_alone()) return 0;

  // Later flags win, so the user's own override these. The search frees nothing that it could be asked about.
  static char no_leaks[] = "-detect_leaks=0";
  auto* arguments = new std::vector<char*>(*argv, *argv + *argc);
  arguments->insert(arguments->begin() + 1, no_leaks);
  if (driver->mailbox().confined) driver->target().ConfineTo(EngineFolders(*arguments));
  *argc = static_cast<int>(arguments->size());
  arguments->push_back(nullptr);
  *argv = arguments->data();
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  if (&hg_has_no_probes) return MutateInPlace(data, size, capacity, seed);
  Mailbox& mailbox = driver->mailbox();
  if (!session) {
    if (driver->stand_alone()) mailbox.seed = seed;
    session = new Session(driver->target().model(), mailbox, [capacity](uint8_t* bytes, size_t size, size_t room) {
      room = std::min(room, capacity);
      return LLVMFuzzerMutate(bytes, std::min(size, room), room);
    });
    for (const Bytes& input : *std::exchange(corpus, nullptr)) session->search().Adopt(input);
  }
  // If libFuzzer chains mutations, the last proposal has not run yet, and stands.
  if (!proposed && !session->Ask()) _exit(0);
  proposed = true;
  mailbox.request.size = std::min<size_t>(mailbox.request.size, capacity);
  std::memcpy(data, mailbox.request.bytes, mailbox.request.size);
  return mailbox.request.size;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const ByteView input(data, size);
  const bool requested = proposed && driver->Requested(input);
  // harnessgen gives the search its seeds itself, so libFuzzer's opening inputs need not run.
  if (!requested && !driver->stand_alone()) {
    counters[0] = 1;
    return 0;
  }
  const Trace& trace = driver->Run(input, requested);
  if (driver->stand_alone()) driver->Mirror(trace, [](size_t counter, uint8_t value) { counters[counter] = value; });
  if (requested) {
    proposed = false;
    session->Tell();
  } else if (session) {
    session->search().Observe(input, trace);
  } else if (!&hg_has_no_probes) {
    corpus->emplace_back(input.begin(), input.end());
  }
  if (driver->target().worn_out() && !driver->stand_alone()) _exit(0);
  return 0;
}
