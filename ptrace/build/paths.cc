#include "ptrace/build/paths.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

namespace harnessgen::ptrace {
namespace {

constexpr size_t kMostLinks = 40;  // The kernel's own limit.

bool IsPseudo(std::string_view path) {
  return path.starts_with("/proc/") || (path.starts_with("/dev/") && !Within(path, "/dev/shm"));
}

}  // namespace

bool Within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
}

std::string_view TemporaryEntry(std::string_view path) {
  for (const std::string_view folder : {"/tmp/", "/var/tmp/", "/dev/shm/"}) {
    if (path.starts_with(folder)) return path.substr(0, path.find('/', folder.size()));
  }
  return {};
}

bool PathMap::Maps(std::string_view seen) const {
  return InEntry(seen) ||
         std::ranges::any_of(folders_, [&](const Folder& folder) { return Within(seen, folder.seen); });
}

std::string PathMap::Stored(std::string_view seen) const {
  for (const Folder& folder : folders_) {
    if (Within(seen, folder.seen)) return std::string(folder.stored).append(seen.substr(folder.seen.size()));
  }
  return (InEntry(seen) ? annex_ : "") + std::string(seen);
}

std::string PathMap::Seen(std::string_view stored) const {
  for (const Folder& folder : folders_) {
    if (Within(stored, folder.stored)) return std::string(folder.seen).append(stored.substr(folder.stored.size()));
  }
  const bool annexed = !entries_.empty() && Within(stored, annex_) && InEntry(stored.substr(annex_.size()));
  return std::string(stored.substr(annexed ? annex_.size() : 0));
}

Resolved PathMap::Resolve(std::string_view base, std::string_view path, bool follow_last) const {
  Resolved result{.path = path.starts_with('/') || base == "/" ? "" : std::string(base), .type = S_IFDIR};
  std::string& here = result.path;
  std::string rest = Seen(path);
  bool inside = Maps(here);
  for (size_t at = 0; at < rest.size();) {
    const size_t end = std::min(rest.find('/', at), rest.size());
    const std::string_view part = std::string_view(rest).substr(at, end - at);
    const bool last = end == rest.size();
    at = end + 1;
    if (part.empty()) continue;
    if (result.type != S_IFDIR) {
      result.reachable = false;
      result.type = 0;
    }
    if (part == ".") continue;
    if (part == "..") {
      here.resize(here.empty() ? 0 : here.rfind('/'));
    } else {
      here.append("/").append(part);
    }
    if (Maps(here) != inside) {
      inside = !inside;
      result.crosses = true;
    }
    if (part == ".." || !result.reachable) continue;
    if (IsPseudo(here)) return {.path = here + rest.substr(end), .type = S_IFCHR};
    if (std::ranges::any_of(folders_, [&](const Folder& folder) { return Within(folder.seen, here); })) continue;

    const std::string stored = Stored(here);
    struct stat status{};
    result.type = lstat(stored.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
    if (result.type != S_IFLNK || (last && !follow_last) || result.links.size() == kMostLinks) continue;
    char target[PATH_MAX];
    const ssize_t size = readlink(stored.c_str(), target, sizeof target);
    if (size <= 0) continue;
    result.links.push_back(here);
    result.type = S_IFDIR;
    here.resize(target[0] == '/' ? 0 : here.rfind('/'));
    rest = Seen(std::string_view(target, size)) + rest.substr(end);
    at = 0;
  }
  if (here.empty()) here = "/";
  return result;
}

}  // namespace harnessgen::ptrace
