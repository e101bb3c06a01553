#include "harnessgen/campaign/selection.h"

#include <re2/re2.h>

#include <sstream>

#include "harnessgen/report/report.h"
#include "harnessgen/toolchain/git.h"

namespace harnessgen::campaign {
namespace {

using Names = std::set<std::string>;

// Each line keeps its number. A raw string can hold what looks like a comment, so a file with one stays as it is.
std::string WithoutComments(const std::string& text) {
  static const RE2 kToken(R"re(((?s)"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//(?:\\\r?\n|[^\n])*|/\*.*?\*/))re",
                          RE2::Latin1);
  static const RE2 kRawString(R"(\b(u8|[uUL])?R"[^ (]*\()", RE2::Latin1);
  if (RE2::PartialMatch(text, kRawString)) return text;
  std::string code;
  const char* done = text.data();
  for (re2::StringPiece rest = text, token; RE2::FindAndConsume(&rest, kToken, &token);) {
    if (token[0] != '/') continue;
    code.append(done, token.data()).append(1, ' ').append(std::count(token.begin(), token.end(), '\n'), '\n');
    done = token.end();
  }
  return code.append(done, text.data() + text.size());
}

// The names that a line uses other than to call or declare a function.
void CollectNames(const std::string& line, Names& names) {
  static const RE2 kName(R"(([A-Za-z_]\w*)(\s*\(|))", RE2::Latin1);
  re2::StringPiece rest = line;
  for (std::string name, called; RE2::FindAndConsume(&rest, kName, &name, &called);) {
    if (called.empty()) names.insert(name);
  }
}

std::string Unqualified(const std::string& name) {
  const std::string plain = name.substr(0, name.find('<'));
  return plain.substr(plain.rfind(':') + 1);
}

bool Meet(const Names& some, const Names& others) {
  return std::ranges::any_of(some, [&](const std::string& name) { return others.contains(name); });
}

// What a set of changes can affect. Where that is in doubt, it errs towards more.
class Impact {
 public:
  Impact(const Changes& changes, const Inputs& inputs, const Program& program) : program_(program) {
    for (size_t unit = 0; unit < program.units.size(); ++unit) {
      for (const std::string& name :
           program.units[unit].headers + std::vector<std::string>{program.units[unit].source.file}) {
        FileOf(name).units.insert(unit);
      }
    }
    for (const Function& function : program.functions) {
      FileOf(function.place.file).functions.push_back(&function);
      for (const std::string& key : function.callees) {
        static const RE2 kMethod(R"(::(\w+) )");
        if (std::string name; !methods_.contains(key) && RE2::PartialMatch(key, kMethod, &name)) methods_[key] = name;
      }
    }
    for (auto& [path, file] : files_) Read(path, changes, file);
    while (Spread()) continue;

    static const RE2 kCode(R"(\.(c|cc|cpp|cxx|h|hh|hpp|inc|s|S|asm|o|a|so))");
    const auto unseen = [&](const fs::path& path) {
      return !files_.contains(path) && RE2::FullMatch(path.extension().string(), kCode);
    };
    const auto own_library = [](const std::string& flag) { return !flag.starts_with("-l"); };
    imports_ =
        (!inputs.binaries.empty() || !inputs.assembly.empty() || std::ranges::any_of(inputs.linker, own_library)) &&
        std::ranges::any_of(changes.files(), unseen);
  }

  bool Reaches(const Spec& spec) const {
    const auto touched = [&](const Function* function) { return function && touched_.contains(function->key); };
    const auto makes_input = [&](const Stub& stub) {
      return stub.operation && (touched(stub.operation->function) || touched(stub.operation->destructor));
    };
    return touched(spec.definition) || touched(spec.annotated) || std::ranges::any_of(spec.stubs, makes_input) ||
           (imports_ && !spec.imports.empty());
  }

 private:
  struct File {
    std::set<size_t> units;  // That include it.
    std::vector<const Function*> functions;
    Names names;         // That it uses outside its functions.
    bool whole = false;  // It has changed outside its functions, or a table of it has come to mean something else.
  };

  File& FileOf(const std::string& name) {
    File*& file = by_name_[name];
    return *(file ? file : file = &files_[fs::weakly_canonical(fs::absolute(name))]);
  }

  void Read(const fs::path& path, const Changes& changes, File& file) {
    static const RE2 kExtern(R"(\bextern\b([^(;{]*))", RE2::Latin1),
        kLastName(R"((\w+)\s*(?:\[[^\]]*\]\s*)*(?:,|=|$))", RE2::Latin1);
    if (!fs::is_regular_file(path)) return;
    const std::string code = WithoutComments(ReadFile(path));
    std::vector<std::string> lines = {""};
    for (std::istringstream in(code); std::getline(in, lines.emplace_back());) continue;
    std::vector<const Function*> owners(lines.size());
    for (const Function* function : file.functions) {
      for (size_t line = function->place.line; line <= function->last_line && line < lines.size(); ++line) {
        owners[line] = function;
        CollectNames(lines[line], uses_[function]);
      }
    }
    for (size_t line = 1; line < lines.size(); ++line) {
      if (!owners[line]) CollectNames(lines[line], file.names);
      re2::StringPiece declarators;
      if (!RE2::PartialMatch(lines[line], kExtern, &declarators)) continue;
      for (std::string name; RE2::FindAndConsume(&declarators, kLastName, &name);) externs_.insert(name);
    }
    if (!changes.Has(path)) return;
    for (const Hunk& hunk : Hunks(WithoutComments(changes.Before(path)), code)) {
      for (const Function* function : file.functions) {
        if (function->place.line <= hunk.last && hunk.first <= function->last_line) Touch(*function);
      }
      const bool gap = hunk.last < hunk.first;
      file.whole |= hunk.defines || (gap && (!owners[hunk.last] || owners[hunk.last] != owners[hunk.first]));
      for (unsigned line = hunk.first; line <= hunk.last; ++line) {
        file.whole |= !owners[line] && lines[line].find_first_not_of(" \t\r") != std::string::npos;
      }
    }
  }

  void Touch(const Function& function) {
    touched_.insert(function.key);
    const std::string name = Unqualified(function.name);
    touched_names_.insert(name);
    // A constructor or a destructor runs wherever its class is used, which the files that name the class stand for.
    if (name.starts_with('~')) touched_names_.insert(name.substr(1));
  }

  // One step further: to callers, and along a file's types and macros, its tables of functions and its variables.
  bool Spread() {
    const size_t before = touched_.size();
    std::set<size_t> units;
    Names variables;
    for (auto& [path, file] : files_) {
      if (!file.whole && !Meet(touched_names_, file.names)) continue;
      units.insert(file.units.begin(), file.units.end());
      std::ranges::set_intersection(file.names, externs_, std::inserter(variables, variables.end()));
    }
    for (const Function& function : program_.functions) {
      // A call of a method may end in any other of that name, which overrides it.
      const auto touched = [&](const std::string& key) {
        const auto name = methods_.find(key);
        return touched_.contains(key) || (name != methods_.end() && touched_names_.contains(name->second));
      };
      if (units.contains(function.unit) || Meet(variables, uses_[&function]) ||
          std::ranges::any_of(function.callees, touched))
        Touch(function);
    }
    return touched_.size() > before;
  }

  const Program& program_;
  std::map<fs::path, File> files_;
  std::map<std::string, File*> by_name_;
  std::map<const Function*, Names> uses_;
  std::map<std::string, std::string> methods_;  // The last name of each callee that is in a class or a namespace.
  Names touched_;                               // Keys of functions.
  Names touched_names_, externs_;
  bool imports_ = false;  // Code that is linked in, but not read, may have changed.
};

}  // namespace

std::vector<size_t> Affected(const Options& options, const Inputs& inputs, const Program& program,
                             std::span<const Spec> specs) {
  std::optional<Impact> impact;
  if (!options.changed.empty()) {
    if (const Changes changes(options.changed); !changes.alter_the_build()) impact.emplace(changes, inputs, program);
  }
  std::vector<size_t> affected;
  for (size_t index = 0; index < specs.size(); ++index) {
    if (!impact || impact->Reaches(specs[index])) affected.push_back(index);
  }
  return affected;
}

std::vector<size_t> Select(const Options& options, const Inputs& inputs, const Program& program,
                           std::span<const Spec> specs) {
  std::vector<size_t> own;
  const std::vector<size_t> affected = Affected(options, inputs, program, specs);
  if (affected.empty()) throw NothingToCheck(fmt::format("no change since {} reaches a target", options.changed));
  for (size_t turn = 0; const size_t index : affected) {
    if (options.InShard(turn++)) own.push_back(index);
  }
  if (own.empty()) throw NothingToCheck("there are more shards than targets");
  return own;
}

}  // namespace harnessgen::campaign
