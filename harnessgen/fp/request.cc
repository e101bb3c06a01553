#include "harnessgen/fp/request.h"

#include <sstream>

#include "harnessgen/fp/programs.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::fp {

Ranges Request::ranges() const {
  Ranges ranges;
  for (const std::string& text : range_texts) {
    const size_t numbers = text.find('=') + 1, colon = text.find(':', numbers);
    if (colon == std::string::npos) throw Error("--range takes LOW:HIGH or NAME=LOW:HIGH, and not '{}'", text);
    const Interval range{ParseNumber(text.substr(numbers, colon - numbers)), ParseNumber(text.substr(colon + 1))};
    if (range.low > range.high) throw Error("--range {} is empty", text);
    if (numbers == 0 && (range.low < 0 || range.high == 0)) {
      throw Error("--range {} gives magnitudes, which are positive; NAME={} gives the values of one input", text, text);
    }
    (numbers == 0 ? ranges.magnitudes : ranges.named[text.substr(0, numbers - 1)]) = range;
  }
  return ranges;
}

std::vector<std::string> Request::start_values() const {
  std::vector<std::string> values;
  std::istringstream list(start);
  for (std::string value; std::getline(list >> std::ws, value, ',');) {
    ParseNumber(value);
    values.push_back(value.substr(0, value.find_last_not_of(" \t\r") + 1));
  }
  return values;
}

cli::Command MakeCommand(std::string summary, Request& request, bool searches) {
  cli::Command command = campaign::SourceCommand("fp", std::move(summary), request.options, searches);
  command.options.insert(
      command.options.end(),
      {{"--build", "COMMAND", "A compiler and its flags. Give two, or one for a --pair to start from", &request.builds},
       {"--pair",
        "NAME",
        "A ready-made pair of builds (default: all that apply)",
        &request.pairs,
        {"precision", "optimization", "fast-math", "x87"}},
       {"--range", "[NAME=]LOW:HIGH", "The magnitudes of reals (default: 1e-3:1e3), or the values of the named input",
        &request.range_texts},
       {"--start", "X,Y,...", "Values to start from, one for each number of the input", &request.start}});
  return command;
}

Json ToJson(const Request& request) {
  const campaign::Options& options = request.options;
  return {{"files", options.files},   {"flags", options.flags},        {"database", options.database},
          {"builds", request.builds}, {"ranges", request.range_texts}, {"unconfined", options.unconfined}};
}

Request RequestFromJson(const Json& json) {
  return {.options = {.files = json.at("files"),
                      .flags = json.at("flags"),
                      .database = json.at("database"),
                      .unconfined = json.at("unconfined")},
          .builds = json.at("builds"),
          .range_texts = json.at("ranges")};
}

}  // namespace harnessgen::fp
