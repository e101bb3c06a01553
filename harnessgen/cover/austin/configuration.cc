#include "harnessgen/cover/austin/configuration.h"

#include <re2/re2.h>

#include <sstream>

#include "harnessgen/toolchain/error.h"

namespace harnessgen::cover::austin {
namespace {

struct Key {
  const char *name, *values;  // The values as a pattern.
  void (*apply)(Configuration& to, const std::string& value);
};

bool Is(const std::string& text, const char* word) { return strcasecmp(text.c_str(), word) == 0; }

void Ignore(Configuration& /*to*/, const std::string& /*value*/) {}

void SetMethod(Configuration& to, const std::string& method) {
  to.options.strategies = Is(method, "random") ? "random" : Is(method, "hc") ? "avm,hill" : "avm,hill,pointers";
}

constexpr Key kKeys[] = {
    {"tdgCriterion", "branch", Ignore},
    {"tdgSearchMethod", "random|hc|chc", SetMethod},
    {"logLevel", "verbose|debug", [](auto& to, const auto& value) { to.debug = Is(value, "debug"); }},
    {"logToScreen", "true|false", [](auto& to, const auto& value) { to.to_screen = Is(value, "true"); }},
    {"logToFile", "true|false", [](auto& to, const auto& value) { to.to_file = Is(value, "true"); }},
    {"logCsvResults", "true|false", [](auto& to, const auto& value) { to.options.writes_csv = Is(value, "true"); }},
    {"logTestCases", "true|false", [](auto& to, const auto& value) { to.options.writes_tests = Is(value, "true"); }},
    {"austinLib", ".+", Ignore},  // Only the user's own link command needs it.
    {"austinOut", ".+", [](auto& to, const auto& value) { to.options.output = value; }},
    {"hillClimberDecimalPlaces", "[0-9]+", Ignore},  // Reals move in ULPs, which covers every precision.
};

}  // namespace

Configuration ParseConfiguration(const std::string& text, const std::string& name) {
  static const RE2 kBlank(R"((?:\xEF\xBB\xBF)?\s*(?:#.*)?)", RE2::Latin1),
      kSetting(R"((?:\xEF\xBB\xBF)?\s*(\w+)\s*=\s*(.*?)(?:\s+#.*)?\s*)", RE2::Latin1);
  Configuration configuration;
  std::istringstream lines(text);
  unsigned number = 0;
  for (std::string line, word, value; std::getline(lines, line);) {
    ++number;
    if (RE2::FullMatch(line, kBlank)) continue;
    if (!RE2::FullMatch(line, kSetting, &word, &value)) throw Error("{}:{}: expected `key = value`", name, number);
    const Key* key = std::ranges::find_if(kKeys, [&](const Key& known) { return Is(word, known.name); });
    if (key == std::end(kKeys)) throw Error("{}:{}: unknown key {}", name, number, word);
    if (!RE2::FullMatch(value, RE2(fmt::format("(?i){}", key->values), RE2::Latin1)))
      throw Error("{}:{}: {} is `{}`, and has to match {}", name, number, key->name, value, key->values);
    key->apply(configuration, value);
  }
  return configuration;
}

}  // namespace harnessgen::cover::austin
