// Whole files in and out, and folders that clean up after themselves.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace harnessgen {

namespace fs = std::filesystem;

std::string ReadFile(const fs::path& path);

// Makes the parent folders. A reader, or a crash, sees the old content or the new and never a part.
void WriteFile(const fs::path& path, std::string_view content);

// Sixteen hex digits that are the same in every release: they name stored inputs and findings.
std::string Fingerprint(std::string_view content);

// A new, empty folder that is removed with its content.
class ScratchFolder {
 public:
  explicit ScratchFolder(const fs::path& parent = fs::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

// Claims an output folder for as long as it lives, so that two runs never write into one.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

}  // namespace harnessgen
