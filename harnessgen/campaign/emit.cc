#include "harnessgen/campaign/emit.h"

#include "harnessgen/campaign/corpus.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"
#include "mutators/mutator.h"

namespace harnessgen::campaign {
namespace {

// In the form that both engines read.
std::string Dictionary(const Model& model) {
  std::set<std::string> entries(model.words.begin(), model.words.end());
  for (const Ordinal integer : model.integers) {
    const size_t width = Magnitude(integer) > UINT32_MAX ? 8 : 4;
    if (Magnitude(integer) > UINT8_MAX) entries.emplace(reinterpret_cast<const char*>(&integer), width);
  }
  for (const double real : model.reals) entries.emplace(reinterpret_cast<const char*>(&real), sizeof real);
  if (entries.empty()) entries.emplace(1, '\0');  // libFuzzer refuses an empty dictionary.
  std::string text;
  for (const std::string& entry : entries) {
    text += '"';
    for (const char c : entry)
      text += c >= ' ' && c <= '~' && c != '"' && c != '\\' ? std::string(1, c)
                                                            : fmt::format("\\x{:02x}", static_cast<uint8_t>(c));
    text += "\"\n";
  }
  return text;
}

void WriteSeeds(const Spec& spec, const fs::path& folder) {
  constexpr int kRandomSeeds = 3;
  Codec codec(spec.model);
  Random random(1);
  Mutator mutator(codec, random);
  std::vector<Bytes> seeds = spec.seeds;
  AppendSimplest(spec.model, 0, seeds.emplace_back());
  for (int i = 0; i < kRandomSeeds; ++i) mutator.Generate(seeds.emplace_back());
  for (Bytes& seed : seeds) {
    if (seed.empty()) seed.push_back(0);
    WriteFile(folder / Fingerprint(AsText(seed)), AsText(seed));
  }
}

}  // namespace

void WriteSeedsAndDictionary(const Spec& spec, const fs::path& folder) {
  WriteSeeds(spec, folder / "corpus");
  WriteFile(folder / "dictionary", Dictionary(spec.model));
}

std::string Emit(Linking linking, const Spec& spec, const fs::path& folder) {
  WriteSeedsAndDictionary(spec, folder);
  DescribeFolder(folder, spec);
  linking.default_target = spec.id;
  LinkHarness(linking, Engine::kLibFuzzer, folder / "libfuzzer");
  const std::string enter = "cd " + ShellQuote(folder.string());
  std::string commands = fmt::format("{}\n  libFuzzer  {} && ./libfuzzer -dict=dictionary -max_len={} corpus\n",
                                     spec.name, enter, kMaxInput);
  if (!FindProgram("afl-fuzz")) return commands + "  AFL++      is not installed; see `harnessgen doctor`\n";
  LinkHarness(linking, Engine::kAfl, folder / "afl");
  fs::copy_file(Resource("libafl_mutator.so"), folder / "mutator.so", fs::copy_options::overwrite_existing);
  return commands + fmt::format(
                        "  AFL++      {} && AFL_CUSTOM_MUTATOR_LIBRARY=./mutator.so afl-fuzz -i corpus -o afl-out -x "
                        "dictionary -- ./afl\n",
                        enter);
}

}  // namespace harnessgen::campaign
