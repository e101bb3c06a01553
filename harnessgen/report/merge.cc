#include "harnessgen/report/merge.h"

#include <re2/re2.h>

#include "harnessgen/report/saved_finding.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/process.h"

namespace harnessgen {
namespace {

struct Part {
  fs::path folder;  // Where it is now.
  Report report;
  unsigned shard = 0, shards = 0;  // 0 for a whole run.

  std::string text(const char* key) const { return report.extra.value(key, ""); }
};

// Makes what names a file of a part name the copy in the merged folder.
class Mover {
 public:
  Mover(const Part& part, fs::path output)
      : source_(part.folder),
        old_(part.text("output")),
        new_(std::move(output)),
        word_(fmt::format(R"((?:^|\s)('{0}(?:tests|findings)/[^']*'|{0}(?:tests|findings)/[^\s']*))",
                          RE2::QuoteMeta((old_ / "").string())),
              RE2::Latin1) {}

  void Move(Json& json) const {
    if (json.is_structured()) {
      for (Json& child : json) Move(child);
    } else if (json.is_string()) {
      const std::string text = json;
      const auto within = [&](const char* folder) { return text.starts_with((old_ / folder).string()); };
      json = within("tests/") || within("findings/") ? Path(text) : Commands(text);
    }
  }

  // Copies a file or a folder, given by its name in the part.
  void Copy(const fs::path& name) const {
    if (fs::is_directory(source_ / name)) {
      for (const fs::path& entry : fs::directory_iterator(source_ / name)) Copy(name / entry.filename());
    } else if (fs::exists(source_ / name)) {
      const std::string content = ReadFile(source_ / name), ending = name.extension();
      WriteFile(new_ / name,
                ending == ".c" || ending == ".cpp" ? Includes(Commands(content), name.parent_path()) : content);
    }
  }

 private:
  std::string Path(const std::string& path) const { return new_ / path.substr((old_ / "").string().size()); }

  static std::string Replace(const std::string& text, const RE2& pattern, const auto& change) {
    std::string result;
    const char* done = text.data();
    for (re2::StringPiece rest = text, found; RE2::FindAndConsume(&rest, pattern, &found); done = found.end()) {
      result.append(done, found.data()) += change(std::string(found.data(), found.size()));
    }
    return result.append(done, text.data() + text.size());
  }

  std::string Commands(const std::string& text) const {
    return Replace(text, word_, [&](const std::string& word) {
      return ShellQuote(Path(word.starts_with('\'') ? word.substr(1, word.size() - 2) : word));
    });
  }

  // A test names its source relative to its own folder.
  std::string Includes(const std::string& text, const fs::path& folder) const {
    static const RE2 kRelative(R"re(#include "(\.\./[^"]*)")re", RE2::Latin1);
    return Replace(text, kRelative, [&](const std::string& file) {
      return fs::relative(fs::weakly_canonical(fs::absolute(old_ / folder / file)), fs::absolute(new_ / folder))
          .string();
    });
  }

  const fs::path source_, old_, new_;
  const RE2 word_;
};

void RefuseMismatch(const Part& first, const Part& other) {
  const auto refuse = [&](std::string_view why) {
    throw Error("{} and {} cannot be merged: {}", first.folder.string(), other.folder.string(), why);
  };
  if (first.report.check != other.report.check)
    refuse(fmt::format("one is of {}, the other of {}", first.report.check, other.report.check));
  if (first.shards != other.shards) refuse("their runs were split into different numbers of shards");
  if (first.shards && first.text("settings") != other.text("settings"))
    refuse("they were run with different options or versions of harnessgen");
  if (first.shards && first.text("revision") != other.text("revision"))
    refuse("they were run on different revisions of the sources");
}

// In the order of their shards. `gaps` gets what is missing.
std::vector<Part> ReadParts(const std::vector<std::string>& folders, std::vector<TargetResult>& gaps) {
  std::vector<Part> parts;
  std::vector<TargetResult> unfinished;
  for (const fs::path folder : std::set(folders.begin(), folders.end())) {
    if (!fs::exists(folder / "report.json") || fs::exists(folder / kUnfinishedMark)) {
      unfinished.push_back(
          {.name = folder, .problem = fs::is_directory(folder) ? "its run did not finish" : "there is no such folder"});
      continue;
    }
    Part& part = parts.emplace_back(Part{folder, ReadReport(folder / "report.json")});
    RE2::FullMatch(part.text("shard"), "([0-9]+)/([0-9]+)", &part.shard, &part.shards);
    RefuseMismatch(parts[0], part);
    const Part& first = *std::ranges::find(parts, part.shard, &Part::shard);
    if (part.shards && &first != &part)
      throw Error("{} and {} are both shard {}", first.folder.string(), folder.string(), part.text("shard"));
  }
  if (parts.empty()) throw Error("there is nothing to merge: {}: {}", unfinished[0].name, unfinished[0].problem);
  std::ranges::sort(parts, {}, [](const Part& part) { return std::tie(part.shard, part.folder); });
  for (unsigned shard = 1; shard <= parts[0].shards; ++shard) {
    if (std::ranges::binary_search(parts, shard, {}, &Part::shard)) continue;
    gaps.push_back({.name = fmt::format("shard {}/{}", shard, parts[0].shards), .problem = "it is missing"});
  }
  // Where every shard is there, such a folder is only what is left of an attempt that was made again.
  if (!gaps.empty() || parts[0].shards == 0) gaps.insert(gaps.end(), unfinished.begin(), unfinished.end());
  return parts;
}

// A corpus is OUTPUT/corpus/TARGET/ENCODING, and is described by ENCODING.json. With no list, all of it is kept.
void CopyCorpora(const fs::path& folder, const fs::path& output) {
  std::error_code absent;
  for (const fs::path& target : fs::directory_iterator(folder / "corpus", absent)) {
    for (const fs::path& corpus : fs::directory_iterator(target, absent)) {
      const auto copy = [&](const fs::path& file) {
        WriteFile(output / file.lexically_relative(folder), ReadFile(file));
      };
      if (corpus.extension() == ".json") copy(corpus);
      const fs::path list = fs::path(corpus) += kMinimalListEnding;
      const std::optional<std::string> names = fs::exists(list) ? std::optional(ReadFile(list)) : std::nullopt;
      for (const fs::path& input : fs::directory_iterator(corpus, absent)) {
        const std::string name = input.filename();
        if (!names || names->find(name) != std::string::npos || name.starts_with(kFindingPrefix)) copy(input);
      }
    }
  }
}

// Tools that read LCOV add up the records of one file. A table keeps its first heading.
void JoinFiles(const std::vector<Part>& parts, const char* name, bool headed, const fs::path& output) {
  std::string joined;
  for (const Part& part : parts) {
    const std::string text = fs::exists(part.folder / name) ? ReadFile(part.folder / name) : "";
    joined += headed && !joined.empty() ? text.substr(text.find('\n') + 1) : text;
  }
  if (!joined.empty()) WriteFile(output / name, joined);
}

struct Met {
  Finding finding;
  const Part* part;
};

// Of one fault that several parts met, the copy with the lowest rank stays, as it would in a single run.
void Unite(Met& kept, Met other) {
  if (other.finding.extra.value("rank", 0) < kept.finding.extra.value("rank", 0)) std::swap(kept, other);
  if (!kept.finding.extra.contains("builds")) return;
  Json& builds = kept.finding.extra["builds"];
  for (const Json& build : other.finding.extra.value("builds", Json::array())) {
    if (!build.is_string() || std::find(builds.begin(), builds.end(), build) != builds.end()) continue;
    builds.push_back(build);
    kept.finding.details.emplace_back("also with", build);
  }
}

std::vector<Finding> JoinFindings(const std::vector<Part>& parts, std::vector<Finding> Report::* list,
                                  const fs::path& output) {
  std::multimap<std::string, Met> all;
  for (const Part& part : parts) {
    for (const Finding& finding : part.report.*list) {
      const auto known = all.lower_bound(finding.fingerprint);
      if (known != all.end() && known->first == finding.fingerprint && known->second.part != &part) {
        Unite(known->second, {finding, &part});
      } else {
        all.emplace(finding.fingerprint, Met{finding, &part});
      }
    }
  }
  std::vector<Finding> findings;
  for (const auto& [fingerprint, met] : all) {
    const Mover mover(*met.part, output);
    const fs::path folder = fs::path("findings") / fs::path(met.finding.id).filename();
    mover.Copy(folder);
    mover.Copy(folder.string() + ".json");
    Json json = ToJson(met.finding);
    mover.Move(json);
    findings.emplace_back(FindingFromJson(json)).replay = ReplayCommand(output / folder);
  }
  std::ranges::sort(findings, {},
                    [](const Finding& x) { return std::tie(x.file, x.line, x.column, x.message, x.fingerprint); });
  return findings;
}

}  // namespace

Report Merge(const std::vector<std::string>& folders, const fs::path& output) {
  for (const std::string& folder : folders) {
    if (std::error_code absent; fs::equivalent(folder, output, absent))
      throw Error("{} is one of the folders to merge; choose another with -o", folder);
  }
  Report merged;
  const std::vector<Part> parts = ReadParts(folders, merged.targets);
  merged.check = parts[0].report.check;
  for (const Part& part : parts) {
    const Mover mover(part, output);
    mover.Copy("tests");
    CopyCorpora(part.folder, output);
    for (TargetResult target : part.report.targets) {
      mover.Move(target.extra);
      if (part.shards) target.extra["shard"] = part.text("shard");
      merged.targets.push_back(std::move(target));
    }
    for (const auto& [key, value] : part.report.extra.items()) {
      Json& joined = merged.extra[key];
      if (joined.is_array()) joined.insert(joined.end(), value.begin(), value.end());
      if (joined.is_null()) joined = value;
    }
  }
  merged.extra.erase("shard");
  if (!merged.targets.empty()) merged.extra.erase("idle");
  merged.findings = JoinFindings(parts, &Report::findings, output);
  merged.accepted = JoinFindings(parts, &Report::accepted, output);
  JoinFiles(parts, "coverage.info", false, output);
  JoinFiles(parts, "coverage.csv", true, output);
  return merged;
}

}  // namespace harnessgen
