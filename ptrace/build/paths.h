// Turns the paths that a build uses into canonical ones, when some of its folders are really stored elsewhere.
#pragma once

#include <sys/types.h>

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace harnessgen::ptrace {

// Whether `path` is `folder` or lies below it. Both are canonical.
bool Within(std::string_view path, std::string_view folder);

// The entry of /tmp, /var/tmp or /dev/shm that `path` is, or lies in; empty for any other path.
std::string_view TemporaryEntry(std::string_view path);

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
  // Entries that are added later are stored below `annex`, under their whole path.
  explicit PathMap(std::vector<Folder> folders, std::string annex = {})
      : folders_(std::move(folders)), annex_(std::move(annex)) {}

  // Maps one entry of a shared temporary folder. Unlike the folders, it need not exist.
  void AddEntry(const std::string& seen) { entries_.insert(seen); }
  bool InEntry(std::string_view seen) const { return !entries_.empty() && entries_.contains(TemporaryEntry(seen)); }
  const std::set<std::string, std::less<>>& entries() const { return entries_; }

  const std::vector<Folder>& folders() const { return folders_; }
  bool Maps(std::string_view seen) const;
  std::string Stored(std::string_view seen) const;
  std::string Seen(std::string_view stored) const;

  // Walks `path` from the canonical folder `base` as the kernel would. Paths in /proc and /dev are left as they are,
  // because their meaning depends on who asks.
  Resolved Resolve(std::string_view base, std::string_view path, bool follow_last) const;

 private:
  std::vector<Folder> folders_;
  std::string annex_;
  std::set<std::string, std::less<>> entries_;
};

}  // namespace harnessgen::ptrace
