#include "afl_glue/mailbox.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

namespace harnessgen {
namespace {

Mailbox* Map(int descriptor) {
  void* memory = mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, descriptor, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot map the mailbox");
  return static_cast<Mailbox*>(memory);
}

}  // namespace

void Journal::Append(Record record, ByteView input) {
  const size_t at = size_;
  if (at + sizeof record + input.size() > sizeof bytes_) return;
  record.size = input.size();
  std::memcpy(bytes_ + at, &record, sizeof record);
  std::ranges::copy(input, bytes_ + at + sizeof record);
  size_ = at + sizeof record + input.size();
}

bool Journal::Read(size_t& offset, Record& record, ByteView& input) const {
  const size_t size = std::min<size_t>(size_, sizeof bytes_);
  if (offset + sizeof record > size) return false;
  std::memcpy(&record, bytes_ + offset, sizeof record);
  if (record.size > size - offset - sizeof record) return false;
  input = {bytes_ + offset + sizeof record, record.size};
  offset += sizeof record + record.size;
  return true;
}

Mailbox* Mailbox::Create(int& descriptor) {
  descriptor = memfd_create("harnessgen-mailbox", MFD_CLOEXEC);
  if (descriptor < 0 || ftruncate(descriptor, sizeof(Mailbox)) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make the mailbox");
  }
  return Map(descriptor);
}

Mailbox* Mailbox::Inherited() {
  const char* descriptor = getenv(kMailboxVariable);
  // Once, since a harness then closes the descriptor.
  static Mailbox* const inherited = descriptor ? Map(static_cast<int>(strtol(descriptor, nullptr, 10))) : nullptr;
  return inherited;
}

void Mailbox::Release(Mailbox* mailbox) { munmap(mailbox, sizeof(Mailbox)); }

}  // namespace harnessgen
