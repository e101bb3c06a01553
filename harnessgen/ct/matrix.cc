#include "harnessgen/ct/matrix.h"

#include <fmt/ranges.h>

namespace harnessgen::ct {
namespace {

std::string Mark(const Report& report, const std::string& target, const Build& build) {
  const auto result = std::ranges::find_if(report.targets, [&](const TargetResult& one) {
    return one.name == target && one.extra["build"] == build.name();
  });
  if (result == report.targets.end()) return "-";
  std::string mark;
  for (const Json& rule : result->extra.value("rules", Json::array())) {
    mark += rule == "ct/branch" ? 'B' : rule == "ct/address" ? 'A' : rule == "ct/cache" ? 'C' : 'T';
  }
  return !mark.empty() ? mark : result->problem.empty() ? "." : "?";
}

}  // namespace

std::string Matrix(const Report& report, const std::vector<Build>& builds) {
  std::vector<std::vector<std::string>> rows = {{"function"}};
  for (const TargetResult& target : report.targets) {
    if (!std::ranges::count(rows, std::vector{target.name})) rows.push_back({target.name});
  }
  for (size_t first = 0; first < builds.size(); first += kMatrixLevels.size()) {
    rows[0].push_back(ShellJoin(builds[first].compiler + builds[first].other_flags()));
    for (std::vector<std::string>& row : std::span(rows).subspan(1)) {
      std::string cell;
      for (const Build& build : std::span(builds).subspan(first, kMatrixLevels.size())) {
        cell += fmt::format("{:2} ", Mark(report, row[0], build));
      }
      row.push_back(cell.substr(0, cell.size() - 1));
    }
  }
  rows.insert(rows.begin() + 1, std::vector<std::string>(rows[0].size(), "---"));
  for (size_t column = 0; column < rows[0].size(); ++column) {
    size_t width = 0;
    for (const std::vector<std::string>& row : rows) width = std::max(width, row[column].size());
    for (std::vector<std::string>& row : rows) row[column].resize(width, ' ');
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) text += fmt::format("| {} |\n", fmt::join(row, " | "));
  return text + fmt::format(
                    "\nEach cell has the verdicts at {}.\n. no leak, B branch, A address, T variable time, C cache, ? "
                    "inconclusive\n",
                    fmt::join(kMatrixLevels, " "));
}

}  // namespace harnessgen::ct
