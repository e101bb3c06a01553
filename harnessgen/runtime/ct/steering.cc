#include "harnessgen/runtime/ct/steering.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <csignal>
#include <set>
#include <utility>

#include "harnessgen/runtime/ct/recorder.h"

namespace harnessgen::ct {
namespace {

constexpr uintptr_t kPage = 4096;
constexpr uint8_t kInt3 = 0xcc;

Words guide;
std::span<const Block* const> steered;
std::vector<uint8_t> replaced;
struct sigaction earlier;

uint8_t& FirstByte(const Block& block) { return *reinterpret_cast<uint8_t*>(uintptr_t{block.jump}); }

// The probes have recorded the jump's block by now, so the guide's next word says where the first call went.
void Follow(int, siginfo_t*, void* context) {
  greg_t& next = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
  const size_t position = RecordedTrace().size();
  for (const Block* block : steered) {
    if (block->jump != next - 1 || position >= guide.size() || position < block->words) continue;
    if (guide[position - block->words] != reinterpret_cast<uintptr_t>(block)) break;
    next = BlockAt(&guide[position]).code;  // That of a model is null.
    return;
  }
  next = 0;
}

}  // namespace

void BeginSteering(std::span<const Block* const> jumps, Words first) {
  static std::set<uintptr_t> writable;
  guide = first;
  steered = jumps;
  for (const Block* block : jumps) {
    const uintptr_t page = block->jump / kPage * kPage;
    if (writable.insert(page).second)
      mprotect(reinterpret_cast<void*>(page), kPage, PROT_READ | PROT_WRITE | PROT_EXEC);
    replaced.push_back(std::exchange(FirstByte(*block), kInt3));
  }
  struct sigaction action = {};
  action.sa_sigaction = Follow;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGTRAP, &action, &earlier);
}

void EndSteering() {
  if (replaced.empty()) return;
  for (size_t index = 0; index < replaced.size(); ++index) FirstByte(*steered[index]) = replaced[index];
  replaced.clear();
  sigaction(SIGTRAP, &earlier, nullptr);
}

}  // namespace harnessgen::ct
