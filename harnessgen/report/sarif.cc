#include "harnessgen/report/sarif.h"

#include <fstream>

#include "harnessgen/report/identity.h"
#include "harnessgen/report/rules.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen {
namespace {

std::string Uri(const fs::path& path) {
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const unsigned char c : path.string()) {
    const bool plain = std::isalnum(c) || std::string_view("/-._~").contains(static_cast<char>(c));
    uri += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

// In a message, square brackets make a link and braces a placeholder.
Json Message(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '[' || c == ']') escaped += '\\';
    if (c == '{' || c == '}') escaped += c;
    escaped += c;
  }
  return {{"text", escaped}};
}

// Compilers count bytes, and SARIF characters.
size_t CharacterColumn(const Finding& finding) {
  std::ifstream in(finding.file);
  std::string text;
  for (unsigned line = 0; line < finding.line; ++line) {
    if (!std::getline(in, text)) return finding.column;
  }
  return 1 + std::ranges::count_if(text.substr(0, finding.column - 1), [](char c) { return (c & 0xc0) != 0x80; });
}

Json Location(const Finding& finding) {
  Json location = {{"logicalLocations", {{{"name", finding.target}}}}};
  // Code hosts refuse a result that names no file, so a rule with no known place is put on the file that it is about.
  std::string file = finding.file;
  for (const char* key : {"input", "output"}) {
    if (file.empty() && finding.rule.starts_with("deps/")) file = finding.extra.value(key, "");
  }
  const fs::path path = ProjectPath(file.empty() ? "." : file);
  Json& physical = location["physicalLocation"];
  physical["artifactLocation"]["uri"] = Uri(path);
  if (path.is_relative()) physical["artifactLocation"]["uriBaseId"] = "SRCROOT";
  physical["region"]["startLine"] = std::max(finding.line, 1U);
  if (finding.line && finding.column) physical["region"]["startColumn"] = CharacterColumn(finding);
  return location;
}

Json Result(const Finding& finding) {
  std::string text = fmt::format("{}: {}", finding.target, finding.message);
  for (const auto& [label, detail] : finding.details)
    text += fmt::format("\n{}{}{}", label, label.empty() ? "" : ": ", detail);
  const auto* const rule = std::ranges::find(kRules, finding.rule, &RuleMeaning::id);
  Json result = {{"ruleId", finding.rule},
                 {"level", rule != kRules.end() && rule->wasteful ? "warning" : "error"},
                 {"message", Message(text + "\nreproduce: " + finding.replay)},
                 {"locations", {Location(finding)}},
                 {"partialFingerprints", {{"harnessgen/v1", finding.fingerprint}}},
                 {"suppressions", Json::array()}};
  if (finding.extra.contains("reason")) {
    result["suppressions"].push_back(
        {{"kind", "external"}, {"status", "accepted"}, {"justification", finding.extra["reason"]}});
  }
  return result;
}

Json InvocationOf(const Report& report) {
  Json notifications = Json::array();
  for (const TargetResult& target : report.targets) {
    for (const std::string note : target.extra.value("notes", Json::array()))
      notifications.push_back({{"level", "note"}, {"message", Message(fmt::format("{}: {}", target.name, note))}});
    if (target.problem.empty()) continue;
    notifications.push_back({{"level", target.skipped ? "note" : "error"},
                             {"message", Message(fmt::format("{}: {}", target.name, target.problem))}});
  }
  return {{"executionSuccessful", IsComplete(report)},
          {"exitCode", ExitStatus(report)},
          {"toolExecutionNotifications", notifications}};
}

}  // namespace

Json ToSarif(const Report& report) {
  Json rules = Json::array(), results = Json::array();
  for (const RuleMeaning& rule : kRules) {
    if (!rule.id.starts_with(report.check + '/')) continue;
    rules.push_back(
        {{"id", rule.id},
         {"shortDescription", Message(rule.meaning)},
         {"fullDescription", Message(rule.meaning)},
         {"help", Message(fmt::format("{} The result's last line is the command that shows it.", rule.meaning))},
         {"defaultConfiguration", {{"level", rule.wasteful ? "warning" : "error"}}}});
  }
  for (const std::vector<Finding>* findings : {&report.findings, &report.accepted}) {
    for (const Finding& finding : *findings) results.push_back(Result(finding));
  }
  const Json run = {{"tool", {{"driver", {{"name", "harnessgen"}, {"semanticVersion", Version()}, {"rules", rules}}}}},
                    {"automationDetails", {{"id", fmt::format("harnessgen/{}/", report.check)}}},
                    {"originalUriBaseIds", {{"SRCROOT", {{"uri", Uri(ProjectRoot() / "")}}}}},
                    {"columnKind", "unicodeCodePoints"},
                    {"invocations", {InvocationOf(report)}},
                    {"results", results}};
  return {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}, {"runs", {run}}};
}

}  // namespace harnessgen
