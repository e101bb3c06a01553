#include "harnessgen/runtime/fp/printed.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

namespace harnessgen::fp {
namespace {

// They are opened before the first execution, since later descriptors count as leaked and are closed.
const int kOutput = memfd_create("output", MFD_CLOEXEC), kErrors = memfd_create("errors", MFD_CLOEXEC),
          kEngines = memfd_create("spare", MFD_CLOEXEC);

// False if there was more than is kept.
bool Take(int file, std::string_view label, std::string& text) {
  constexpr off_t kMost = 1 << 16;
  const off_t size = lseek(file, 0, SEEK_CUR);
  if (size <= 0) return true;
  lseek(file, 0, SEEK_SET);
  const size_t start = text.append(label).size();
  text.resize(start + std::min(size, kMost));
  text.resize(start + std::max<ssize_t>(0, pread(file, text.data() + start, text.size() - start, 0)));
  return size <= kMost;
}

}  // namespace

void BeginCapture() {
  [[maybe_unused]] static const bool redirected =
      std::fflush(stdout) == 0 && dup2(kOutput, STDOUT_FILENO) >= 0 && dup2(STDERR_FILENO, kEngines) >= 0;
  dup2(kErrors, STDERR_FILENO);
}

Printed EndCapture() {
  static auto& text = *new std::string;
  std::fflush(stdout);
  std::fflush(stderr);
  dup2(kEngines, STDERR_FILENO);
  text.clear();
  const bool output = Take(kOutput, "", text), errors = Take(kErrors, "[stderr] ", text);
  return {text, !output || !errors};
}

}  // namespace harnessgen::fp
