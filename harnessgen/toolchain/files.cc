#include "harnessgen/toolchain/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <fstream>
#include <sstream>

#include "harnessgen/toolchain/error.h"

namespace harnessgen {

std::string ReadFile(const fs::path& path) {
  std::ifstream in(path, std::ios::binary);
  if (!in) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  if (fs::is_directory(path)) throw Error("cannot read {}: it is a folder", path.string());
  std::ostringstream content;
  content << in.rdbuf();
  return std::move(content).str();
}

void WriteFile(const fs::path& path, std::string_view content) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  const fs::path partial = path.parent_path() / fmt::format(".partial-{}", gettid());
  std::ofstream out(partial, std::ios::binary);
  out << content;
  out.close();
  if (!out) {
    const int cause = errno;
    unlink(partial.c_str());
    throw Error("cannot write {}: {}", path.string(), std::strerror(cause));
  }
  fs::rename(partial, path);
}

std::string Fingerprint(std::string_view content) {
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a, then a finaliser so that a prefix of the digits serves too.
  for (const unsigned char byte : content) hash = (hash ^ byte) * 0x100000001b3;
  hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
  return fmt::format("{:016x}", hash ^ (hash >> 29));
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
  fs::create_directories(parent);
  std::string name = fs::absolute(parent / "harnessgen-XXXXXX");
  if (!mkdtemp(name.data())) throw Error("cannot make a folder in {}: {}", parent.string(), std::strerror(errno));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

FolderLock::FolderLock(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw Error("cannot make the output folder {}: {}", folder.string(), failure.message());
  descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) throw Error("cannot open {}: {}", folder.string(), std::strerror(errno));
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw Error("another run is using {}; wait for it, or choose another folder with -o", folder.string());
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace harnessgen
