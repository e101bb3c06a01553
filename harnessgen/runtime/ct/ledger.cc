#include "harnessgen/runtime/ct/ledger.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

namespace harnessgen::ct {
namespace {

struct Record {
  uint32_t sizes[2];
  std::atomic<bool> complete;
  Note note;

  uint8_t* inputs() { return reinterpret_cast<uint8_t*>(this + 1); }
};

size_t RoomFor(size_t inputs) { return sizeof(Record) + (inputs + 7) / 8 * 8; }

}  // namespace

Ledger::Ledger(const std::string& path) {
  const int file = path.empty() ? -1 : open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  void* mapped = MAP_FAILED;
  if (path.empty() || (file >= 0 && ftruncate(file, sizeof(Page)) == 0)) {
    mapped = mmap(nullptr, sizeof(Page), PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_NORESERVE | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);
  }
  const int error = errno;
  if (file >= 0) close(file);
  if (mapped == MAP_FAILED) throw std::system_error(error, std::generic_category(), "cannot map " + path);
  page_ = static_cast<Page*>(mapped);
}

Ledger::~Ledger() { munmap(page_, sizeof(Page)); }

void Ledger::Add(const Note& note, ByteView first, ByteView second) const {
  const size_t room = RoomFor(first.size() + second.size()), at = counts().note_bytes.fetch_add(room);
  if (at + room + sizeof(Record) > kNoteBytes) return;
  auto& record = *reinterpret_cast<Record*>(page_->notes + at);
  record.sizes[0] = first.size();
  record.sizes[1] = second.size();
  record.note = note;
  std::ranges::copy(second, std::ranges::copy(first, record.inputs()).out);
  record.complete = true;
}

std::vector<NotedPair> Ledger::Notes() const {
  std::vector<NotedPair> notes;
  const size_t end = std::min<size_t>(counts().note_bytes, kNoteBytes - sizeof(Record));
  for (size_t at = 0; at < end;) {
    auto& record = *reinterpret_cast<Record*>(page_->notes + at);
    const uint8_t *first = record.inputs(), *second = first + record.sizes[0];
    if (record.complete)
      notes.push_back({record.note, {Bytes(first, second), Bytes(second, second + record.sizes[1])}});
    at += RoomFor(record.sizes[0] + record.sizes[1]);
  }
  return notes;
}

}  // namespace harnessgen::ct
