// What the user sees: findings as compiler diagnostics on standard output, progress on standard error.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

#include "harnessgen/report/report.h"

namespace harnessgen {

// The place, the message, the source line with a caret, the details and the replay command.
std::string Describe(const Finding& finding);

void PrintFindings(const Report& report);

// Writes report.json, .sarif and .html, prints the findings and the targets' problems, and returns the exit status.
int Conclude(Report report, const fs::path& output, const std::function<void(const Report&)>& print = PrintFindings);

// "1 test", "12,000 tests". The plural is `noun` + "s" unless given.
std::string Counted(uint64_t count, std::string_view noun, std::string_view plural = {});

// One line that is redrawn on a terminal. Elsewhere it is printed as a plain line every few seconds.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { Print(""); }

  void Update(std::string_view text);
  // Prints lasting text on standard output, in place of the line.
  void Print(std::string_view text);

 private:
  std::mutex mutex_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
  bool drawn_ = false;
};

}  // namespace harnessgen
