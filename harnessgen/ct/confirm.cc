#include "harnessgen/ct/confirm.h"

#include <fmt/ranges.h>

#include <cstring>

#include "harnessgen/runtime/ct/client_requests.h"
#include "harnessgen/runtime/ct/reveal.h"
#include "harnessgen/toolchain/error.h"
#include "ptrace/stepper/stepper.h"

namespace harnessgen::ct {
namespace {

using File = Register::File;
using stepper::Tracee;

template <typename T>
T ReadFrom(const Tracee& tracee, uint64_t address) {
  T value{};
  tracee.Read(address, {reinterpret_cast<uint8_t*>(&value), sizeof value});
  return value;
}

// `next` is the address of the following instruction.
uint64_t Resolve(const Tracee& tracee, const Address& address, uint64_t next) {
  const auto value = [&](Register reg) -> uint64_t {
    if (reg.file == File::kInstructionPointer) return next;
    if (reg.file == File::kFs) return tracee.registers().fs_base;
    if (reg.file == File::kGs) return tracee.registers().gs_base;
    return reg ? tracee.General(reg.number) : 0;
  };
  const uint64_t sum = value(address.base) + value(address.index) * address.scale + address.displacement;
  return value(address.segment) + (address.base.bytes == 4 || address.index.bytes == 4 ? uint32_t(sum) : sum);
}

std::string Show(const Tracee& tracee, UntouchedCode& code, const Quantity& value, uint64_t next) {
  using Kind = Quantity::Kind;
  if (value.kind == Kind::kAddress) return code.NameData(Resolve(tracee, value.address, next));
  std::array<uint8_t, 64> bytes{};
  uint64_t number = 0;
  if (value.kind == Kind::kMemory) {
    tracee.Read(Resolve(tracee, value.address, next), std::span(bytes).first(value.bytes));
  } else if (value.reg.file == File::kVector) {
    bytes = tracee.Vector(value.reg.number);
  } else {
    number = value.reg.file == File::kMask ? tracee.Mask(value.reg.number) : tracee.General(value.reg.number);
    number >>= value.reg.file == File::kHighByte ? 8 : 0;
    std::memcpy(bytes.data(), &number, sizeof number);
  }
  if (value.kind == Kind::kSigns) {
    for (int lane = 0; lane < value.reg.bytes / value.bytes; ++lane) {
      number |= (bytes[(lane + 1) * value.bytes - 1] >> 7) << lane;
    }
  } else if (value.bytes > 8) {
    return fmt::format("{:02x}", fmt::join(std::span(bytes).first(value.bytes), ""));
  } else {
    number = 0;
    std::memcpy(&number, bytes.data(), value.bytes);
  }
  return fmt::format("{:#x}", number);
}

std::string ShowCall(const Tracee& tracee, UntouchedCode& code, const LibraryModel& model, Channel channel) {
  const user_regs_struct& r = tracee.registers();
  const CallArguments arguments = {r.rdi, r.rsi, r.rdx, r.rcx, r.r8, r.r9};
  std::vector<std::string> parts;
  if (channel == Channel::kAddress) {
    for (const int8_t pointer : {model.first, model.second}) {
      if (pointer >= 0) parts.push_back(code.NameData(arguments[pointer]));
    }
    return fmt::format("passes {}", fmt::join(parts, " and "));
  }
  if (model.scan == Scan::kWideOperands)
    return fmt::format("operands {:#x}:{:x}, {:#x}:{:x}", r.rsi, r.rdi, r.rcx, r.rdx);
  const Revealed revealed =
      Reveal(model, arguments, [&](uint64_t address) { return ReadFrom<uint8_t>(tracee, address); });
  if (model.length >= 0) parts.push_back(fmt::format("is given {}", revealed.length));
  const bool two_ends = model.scan == Scan::kAppended || (model.scan == Scan::kEnds && model.second >= 0);
  if (two_ends || (model.scan >= Scan::kString && model.scan <= Scan::kBuffers)) {
    parts.push_back(fmt::format("scans content with hash {:08x}", revealed.extent));
  } else if (model.scan != Scan::kNone) {
    parts.push_back(
        fmt::format("{} {}", model.scan == Scan::kSize ? "element size" : "stops at byte", revealed.extent));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

struct Watch {
  const Suspect* suspect;
  Located located;
};

// One call, from its fork until every suspect has been seen often enough.
class Call {
 public:
  Call(pid_t pid, UntouchedCode& code, const std::vector<Watch>& watches)
      : tracee_(pid), code_(code), watches_(watches), seen_(watches.size()) {}

  std::vector<std::vector<std::string>> Run(uint64_t begin, const std::vector<uint64_t>& requests,
                                            const std::string& marks) {
    tracee_.Break(begin);
    for (const uint64_t request : requests) tracee_.Break(request);
    std::multimap<uint64_t, size_t> open;
    for (bool begun = false; !begun || !open.empty();) {
      const std::optional<uint64_t> address = tracee_.Continue();
      if (!address || Interrupted()) break;
      if (std::ranges::count(requests, *address)) Serve(marks);
      if (*address == begin && !std::exchange(begun, true)) {
        for (size_t index = 0; index < watches_.size(); ++index) {
          tracee_.Break(open.emplace(watches_[index].located.address, index)->first);
        }
      }
      if (!open.contains(*address)) continue;
      if (!Visit(*address, open)) break;
      if (!open.contains(*address)) tracee_.Unbreak(*address);
    }
    return std::move(seen_);
  }

 private:
  void Serve(const std::string& marks) {
    const auto [request, start, size] = ReadFrom<std::array<uint64_t, 3>>(tracee_, tracee_.General(Register::kRax));
    if (request == kRunningOnValgrind) tracee_.SetGeneral(Register::kRdx, 1);
    for (uint64_t at = start; request == kMakeUndefined && !marks.empty() && at < start + size; ++at) {
      tracee_.Poke(at, ReadFrom<uint8_t>(tracee_, at) ^ marks[marked_++ % marks.size()]);
    }
  }

  std::string Observe(const Watch& watch, bool after) {
    const auto [spot, channel, model, from, to] = *watch.suspect;
    if (model >= 0) return after ? "" : ShowCall(tracee_, code_, kLibraryModels[model], channel);
    const uint64_t next = watch.located.address + watch.located.decoded.size, now = tracee_.registers().rip;
    const Instruction& instruction = watch.located.decoded.instruction;
    if (channel == Channel::kBranch) {
      if (!after) return "";
      if (instruction.flow == Flow::kConditional) return now == next ? "not taken" : "taken";
      return "goes to " + code_.NameData(now);
    }
    std::vector<std::string> values;
    for (const Observation& seen : instruction.observations) {
      if (seen.channel == channel && seen.after == after) values.push_back(Show(tracee_, code_, seen.value, next));
    }
    if (values.empty()) return "";
    const char* what = after                          ? ", leaving"
                       : channel == Channel::kAddress ? "accesses"
                       : instruction.repeats          ? "count"
                                                      : "operands";
    return fmt::format("{} {}", what, fmt::join(values, ", "));
  }

  // False if the process ended.
  bool Visit(uint64_t address, std::multimap<uint64_t, size_t>& open) {
    const auto [first, last] = open.equal_range(address);
    const auto watched = [&](size_t index) { return seen_[index].size() > watches_[index].suspect->from; };
    for (auto at = first; at != last; ++at) {
      std::string& seen = seen_[at->second].emplace_back();
      if (watched(at->second)) seen = Observe(watches_[at->second], false);
    }
    const bool repeats = watches_[first->second].located.decoded.instruction.repeats;
    std::optional<uint64_t> next = tracee_.Step();
    while (repeats && next == address) next = tracee_.Step();
    for (auto at = first; at != last;) {
      std::vector<std::string>& seen = seen_[at->second];
      if (next && watched(at->second)) seen.back() += Observe(watches_[at->second], true);
      at = seen.size() >= watches_[at->second].suspect->to ? open.erase(at) : std::next(at);
    }
    return next.has_value();
  }

  Tracee tracee_;
  UntouchedCode& code_;
  const std::vector<Watch>& watches_;
  std::vector<std::vector<std::string>> seen_;
  size_t marked_ = 0;
};

std::vector<uint64_t> ClientRequests(UntouchedCode& code, const ProbedProgram& probed) {
  std::vector<uint64_t> addresses;
  for (const Module& module : probed.modules()) {
    for (uint32_t index = 0; index < module.listing.statements.size(); ++index) {
      if (!module.listing.statements[index].instruction.client_request) continue;
      if (const auto located = code.Locate({&module, index})) addresses.push_back(located->address);
    }
  }
  return addresses;
}

}  // namespace

std::vector<Evidence> Confirm(UntouchedCode& code, const ProbedProgram& probed, Invocation program,
                              const std::array<std::string, 2>& marks, const std::vector<Suspect>& suspects) {
  std::vector<Watch> watches;
  for (const Suspect& suspect : suspects) {
    if (const auto located = code.Locate(suspect.spot)) watches.push_back({&suspect, *located});
  }
  const std::vector<uint64_t> requests = ClientRequests(code, probed);
  const uint64_t begin = code.AddressOf("harnessgen_ct_begin");

  std::array<std::vector<std::vector<std::string>>, 4> runs;
  program.before_exec = stepper::AskToBeTraced;
  program.discard_output = true;
  try {
    const Process process(program);
    const stepper::ForkingProgram parent(process.pid());
    for (size_t run = 0; run < runs.size(); ++run) {
      const std::optional<pid_t> child = parent.NextChild();
      if (!child) throw Error("the untouched program ended before it made its calls");
      runs[run] = Call(*child, code, watches).Run(begin, requests, marks[run / 2]);
    }
  } catch (const std::system_error& error) {
    throw Error("cannot confirm a leak, because this system does not allow it: {}", error.what());
  }

  std::vector<Evidence> evidence(suspects.size(), {Evidence::Verdict::kLost});
  for (size_t index = 0; index < watches.size(); ++index) {
    Evidence& found = evidence[watches[index].suspect - suspects.data()];
    const auto &first = runs[0][index], &second = runs[2][index];
    const auto [a, b] = std::ranges::mismatch(first, second);
    if (first != runs[1][index] || second != runs[3][index]) {
      found = {Evidence::Verdict::kUnstable};
    } else if (a == first.end() || b == second.end()) {
      found = {Evidence::Verdict::kSame};
    } else {
      found = {Evidence::Verdict::kDiffers, uint32_t(a - first.begin()), {*a, *b}};
    }
  }
  return evidence;
}

}  // namespace harnessgen::ct
