#include "harnessgen/report/html.h"

#include <re2/re2.h>

#include "harnessgen/report/rules.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen {
namespace {

Json Sources(const Report& report) {
  constexpr uintmax_t kLargest = 16 << 20;
  std::set<std::string> files;
  for (const std::vector<Finding>* findings : {&report.findings, &report.accepted}) {
    for (const Finding& finding : *findings) {
      if (finding.line) files.insert(finding.file);
    }
  }
  if (report.extra.contains("branches")) {
    for (const Json& branch : report.extra["branches"]) files.insert(branch.value("file", ""));
  }
  Json sources = Json::object();
  for (const std::string& file : files) {
    if (std::error_code absent; fs::file_size(file, absent) <= kLargest) sources[file] = ReadFile(file);
  }
  return sources;
}

}  // namespace

std::string ToHtml(const Report& report) {
  Json data = {{"report", ToJson(report)}, {"status", ExitStatus(report)}, {"sources", Sources(report)}};
  for (const RuleMeaning& rule : kRules) data["rules"][std::string(rule.id)] = rule.meaning;
  std::string text = data.dump(-1, ' ', false, Json::error_handler_t::replace);
  RE2::GlobalReplace(&text, "<", R"(\\u003c)");  // So that no text of the user's can end the element.
  std::string script;
  for (const char* part : {"elements", "coverage", "findings", "page"}) {
    script += ReadFile(Resource(fmt::format("templates/report_{}.js", part)));
  }
  return FillTemplate("report.html.in",
                      {{"style", ReadFile(Resource("templates/report.css"))}, {"data", text}, {"script", script}});
}

}  // namespace harnessgen
