#include "harnessgen/report/terminal.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "harnessgen/report/html.h"
#include "harnessgen/report/sarif.h"

namespace harnessgen {
namespace {

std::string Excerpt(const Finding& finding) {
  std::ifstream in(finding.file);
  std::string text;
  for (unsigned line = 0; line < finding.line; ++line) {
    if (!std::getline(in, text)) return "";
  }
  if (text.ends_with('\r')) text.pop_back();
  if (text.empty()) return "";
  std::string excerpt = fmt::format("{:5} | {}\n", finding.line, text);
  if (finding.column == 0 || finding.column > text.size()) return excerpt;
  std::string indent = text.substr(0, finding.column - 1);
  std::ranges::replace_if(indent, [](char c) { return c != '\t'; }, ' ');
  return excerpt + fmt::format("      | {}^\n", indent);
}

}  // namespace

std::string Describe(const Finding& finding) {
  std::string place = finding.file.empty() ? finding.target : finding.file;
  if (finding.line) place += fmt::format(":{}", finding.line);
  if (finding.line && finding.column) place += fmt::format(":{}", finding.column);
  std::string text = fmt::format("{}: {} [{}]\n{}", place, finding.message, finding.rule, Excerpt(finding));
  for (const auto& [label, detail] : finding.details) text += fmt::format("  {:<11} {}\n", label, detail);
  if (!finding.replay.empty()) text += fmt::format("  {:<11} {}\n", "reproduce", finding.replay);
  return text;
}

void PrintFindings(const Report& report) {
  for (const Finding& finding : report.findings) fmt::print("\n{}", Describe(finding));
}

int Conclude(Report report, const fs::path& output, const std::function<void(const Report&)>& print) {
  report.extra["output"] = output.string();
  WriteReport(report, output);
  WriteJson(output / "report.sarif", ToSarif(report));
  WriteFile(output / "report.html", ToHtml(report));
  if (!report.targets.empty()) print(report);
  std::fflush(stdout);
  for (const TargetResult& target : report.targets) {
    if (target.problem.empty()) continue;
    fmt::print(stderr, "harnessgen: {} {}: {}\n", target.skipped ? "skipped" : "could not check", target.name,
               target.problem);
  }
  const int status = ExitStatus(report);
  std::string verdict = status == 2
                            ? "Inconclusive"
                            : Counted(report.findings.size(), report.accepted.empty() ? "finding" : "new finding");
  if (!report.accepted.empty()) verdict += fmt::format(", {} accepted", report.accepted.size());
  if (report.extra.contains("interrupted")) verdict += " before the run was interrupted";
  if (report.extra.contains("idle")) verdict = "Nothing to check: " + report.extra.value("idle", "");
  fmt::print("\n{}. Report: {}, .sarif and .html\n", verdict, (output / "report.json").string());
  return status;
}

std::string Counted(uint64_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  return fmt::format("{} {}{}", fmt::group_digits(count), plural.empty() ? noun : plural, plural.empty() ? "s" : "");
}

void ProgressLine::Update(std::string_view text) {
  using std::chrono::milliseconds;
  const std::scoped_lock lock(mutex_);
  const bool terminal = isatty(STDERR_FILENO);
  const auto now = std::chrono::steady_clock::now();
  if (now - last_ < milliseconds(terminal ? 100 : 5000)) return;
  last_ = now;
  if (!terminal) return fmt::print(stderr, "{}\n", text);
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  fmt::print(stderr, "\r\033[K{}", text.substr(0, size.ws_col ? size.ws_col - 1 : 79));
  drawn_ = true;
}

void ProgressLine::Print(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(drawn_, false)) std::fputs("\r\033[K", stderr);
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

}  // namespace harnessgen
