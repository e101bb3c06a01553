// Turns the paths that a build uses into canonical ones, when some of its folders are really stored elsewhere.
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

namespace harnessgen::ptrace {

// Whether `path` is `folder` or lies below it. Both are canonical.
bool Within(std::string_view path, std::string_view folder);

struct Resolved {
  std::string path;                // Absolute, with no "." or "..", and no symbolic link before the last part.
  mode_t type = 0;                 // S_IFREG and so on; 0 if nothing is there.
  bool reachable = true;           // The folder that holds it exists.
  bool crosses = false;            // The way to it enters or leaves a mapped folder.
  std::vector<std::string> links;  // The symbolic links that were followed.
};

class PathMap {
 public:
  struct Folder {
    std::string seen, stored;
  };

  PathMap() = default;
  explicit PathMap(std::vector<Folder> folders) : folders_(std::move(folders)) {}

  const std::vector<Folder>& folders() const { return folders_; }
  bool Maps(std::string_view seen) const;
  std::string Stored(std::string_view seen) const;
  std::string Seen(std::string_view stored) const;

  // Walks `path` from the canonical folder `base` as the kernel would. Paths in /proc and /dev are left as they are,
  // because their meaning depends on who asks.
  Resolved Resolve(std::string_view base, std::string_view path, bool follow_last) const;

 private:
  std::vector<Folder> folders_;
};

}  // namespace harnessgen::ptrace
