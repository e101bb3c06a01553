#include "harnessgen/cli/config.h"

#include <glob.h>
#include <yaml-cpp/yaml.h>

#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen::cli {
namespace {

constexpr int kFormat = 1;
constexpr std::string_view kUsualName = "harnessgen.yaml";
constexpr uintmax_t kLargest = 1 << 20;

using Words = std::vector<std::string>;

Words Expand(const std::string& pattern, const std::string& origin) {
  if (fs::exists(pattern)) return {pattern};
  glob_t found{};
  glob(pattern.c_str(), GLOB_BRACE, nullptr, &found);
  Words files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  if (files.empty()) throw Error("{}: no file matches {}", origin, pattern);
  return files;
}

class Config {
 public:
  Config(std::string file, const std::vector<Command>& family) : file_(std::move(file)), family_(family) {
    const std::string text = ReadFile(file_);
    if (text.size() > kLargest) throw Error("{} is larger than 1 MiB", file_);
    try {
      const std::vector<YAML::Node> documents = YAML::LoadAll(text);
      for (size_t index = 1; index < documents.size(); ++index) {
        if (!documents[index].IsNull()) throw Error("{}: a second document begins here", At(documents[index]));
      }
      if (!documents.empty()) Read(documents[0], "");
    } catch (const YAML::Exception& error) {
      throw Error("{}:{}: {}", file_, error.mark.line + 1, error.msg);
    }
  }

  std::vector<Default> For(const Command& command) {
    std::map<std::string, Default> chosen;
    for (const std::string& section : {std::string(), command.name}) {
      for (auto [name, value] : sections_[section]) {
        if (name == command.after_dashes_name) value.option = "--";
        if (value.option == "--" || command.Find(name)) chosen[name] = value;
      }
    }
    // The targets that the file names are those of its own sources.
    const Option* files = command.Find("files");
    if (files && !std::get<Words*>(files->value)->empty()) {
      for (const char* name : {"files", "function"}) chosen.erase(name);
    }
    // These two say the same thing in different ways, so either on the command line sets the other aside.
    for (const auto& [given, other] : {std::pair("budget", "total"), std::pair("total", "budget")}) {
      const Option* option = command.Find(given);
      if (option && !std::get<std::string*>(option->value)->empty()) chosen.erase(other);
    }
    std::vector<Default> defaults;
    for (auto& [name, value] : chosen) {
      for (const std::string& pattern : name == "files" ? std::exchange(value.words, {}) : Words()) {
        std::ranges::copy(Expand(pattern, value.origin), std::back_inserter(value.words));
      }
      defaults.push_back(value);
    }
    return defaults;
  }

 private:
  std::string At(const YAML::Node& node) const { return fmt::format("{}:{}", file_, node.Mark().line + 1); }

  void Read(const YAML::Node& map, const std::string& section) {
    if (!map.IsMap() && !map.IsNull()) throw Error("{}: expected lines of the form `option: value`", At(map));
    std::set<std::string> seen;
    for (const auto& entry : map) {
      const std::string key = entry.first.Scalar(), origin = At(entry.first);
      if (!seen.insert(key).second) throw Error("{}: {} is given twice", origin, key);
      if (section.empty() && key == "format") {
        if (entry.second.as<int>(0) == kFormat) continue;
        throw Error("{}: this harnessgen reads format {}, and not {}", origin, kFormat, entry.second.Scalar());
      } else if (section.empty() && std::ranges::count(family_, key, &Command::name)) {
        Read(entry.second, key);
      } else {
        const Default value = Value(section, key, entry.second, origin);
        if (!sections_[section].emplace(value.option, value).second)
          throw Error("{}: {} is given twice", origin, value.option);
      }
    }
  }

  Default Value(const std::string& section, const std::string& key, const YAML::Node& node,
                const std::string& origin) const {
    const auto owner = std::ranges::find_if(family_, [&](const Command& command) {
      return (section.empty() || command.name == section) && (command.Find(key) || command.after_dashes_name == key);
    });
    if (owner == family_.end())
      throw Error("{}: {} is no option of {}", origin, key, section.empty() ? "any check" : section);
    const Option* option = owner->Find(key);
    Default value{.option = option ? option->key() : key, .origin = origin};
    const bool many = !option || std::holds_alternative<Words*>(option->value);
    if (node.IsScalar()) {
      value.words = option ? Words{node.Scalar()} : ShellSplit(node.Scalar());
    } else if (many && node.IsSequence() &&
               std::all_of(node.begin(), node.end(), [](const YAML::Node& x) { return x.IsScalar(); })) {
      value.words = node.as<Words>();
    } else {
      throw Error("{}: {} takes {}", origin, key, many ? "a value or a list of values" : "one value");
    }
    return value;
  }

  const std::string file_;
  const std::vector<Command>& family_;
  std::map<std::string, std::map<std::string, Default>> sections_;  // The one with no name is for every check.
};

}  // namespace

Command Configured(Command command, const std::vector<Command>& family) {
  const auto file = std::make_shared<std::string>();
  command.defaults = [command, family, file]() -> std::vector<Default> {
    if (file->empty() && !fs::exists(kUsualName)) return {};
    return Config(file->empty() ? std::string(kUsualName) : *file, family).For(command);
  };
  command.options.push_back({"--config", "FILE",
                             fmt::format("Options that the command line does not give (default: {})", kUsualName),
                             file.get()});
  return command;
}

}  // namespace harnessgen::cli
