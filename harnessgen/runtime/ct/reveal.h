// What a call to a modelled function reveals. The harness asks this of its own memory, and the confirmation of the
// untouched program's.
#pragma once

#include "harnessgen/runtime/ct/models.h"
#include "harnessgen/runtime/ct/probes.h"

namespace harnessgen::ct {

// Those in general registers.
using CallArguments = std::array<uint64_t, 6>;

// In the trace it follows a header, word for word.
struct Revealed {
  static constexpr uint32_t kWords = 4, kPointers = 2;
  static constexpr uint32_t kUnseen = UINT32_MAX - 1;  // As a length: a format takes more than the CallArguments.
  uint32_t first, second, length, extent;
};

// What a comparing function read in the stretch that holds the first difference. It stands where the call's operands
// would.
struct ComparedBytes {
  static constexpr uint32_t kMax = 32;
  uint8_t sizes[2];
  uint8_t bytes[2][kMax];
};
static_assert(sizeof(ComparedBytes) <= (1 + Revealed::kWords) * sizeof(OperandPair));

inline ComparedBytes& ComparedAt(const Word* header) { return *reinterpret_cast<ComparedBytes*>(OperandsAt(header)); }

// `Read` gives the byte at an address of the calling program.
template <typename Read>
class Revealer {
 public:
  Revealer(const LibraryModel& model, const CallArguments& arguments, const Read& byte_at)
      : model_(model), arguments_(arguments), byte_at_(byte_at) {}

  [[gnu::always_inline]] Revealed Run() {
    const uint64_t extent = Extent();
    return {uint32_t(first_), uint32_t(second_), unseen_ ? Revealed::kUnseen : uint32_t(limit_), uint32_t(extent)};
  }

 private:
  [[gnu::always_inline]] uint64_t Extent() {
    const auto a = [&](uint64_t at) { return byte_at_(first_ + at); };
    const auto b = [&](uint64_t at) { return byte_at_(second_ + at); };
    const auto lower = [](uint8_t byte) { return byte + (unsigned(byte - 'A') < 26 ? 'a' - 'A' : 0); };
    const auto wanted = uint8_t(arguments_[1]);
    switch (model_.scan) {
      case Scan::kNone:
        return 0;
      case Scan::kMismatch:
        return Until([&](uint64_t at) { return a(at) != b(at); });
      case Scan::kTextMismatch:
        return Until([&](uint64_t at) { return !a(at) || a(at) != b(at); });
      case Scan::kCaseMismatch:
        return Until([&](uint64_t at) { return !a(at) || lower(a(at)) != lower(b(at)); });
      case Scan::kEnds:
        return Length(first_, limit_) + (Length(second_, limit_) << 16);
      case Scan::kAppended:
        return Length(first_) + (Length(second_, limit_) << 16);
      case Scan::kSourceEnd:
        return Length(second_, limit_);
      case Scan::kByte:
        return Until([&](uint64_t at) { return a(at) == wanted; });
      case Scan::kLastByte:
        return Until([&](uint64_t at) { return a(limit_ - 1 - at) == wanted; });
      case Scan::kTextByte:
        return Until([&](uint64_t at) { return !a(at) || a(at) == wanted; });
      case Scan::kCopiedByte:
        return Until([&](uint64_t at) { return b(at) == uint8_t(arguments_[2]); });
      case Scan::kString:
        return MixText(first_);
      case Scan::kText:
        MixText(first_);
        return second_ ? MixText(second_) : Mix(wanted);
      case Scan::kFormat:
        return MixPrinted();
      case Scan::kBuffers:
        MixBytes(first_, limit_);
        return MixBytes(second_, arguments_[3]);
      case Scan::kWideOperands:
        for (int index = 0; index < 4; ++index) Mix(arguments_[index]);
        return hash_;
      case Scan::kSize:
        return arguments_[1];
    }
    return 0;
  }

  uint64_t Until(const auto& stops) const {
    uint64_t at = 0;
    while (at < limit_ && !stops(at)) ++at;
    return at;
  }

  uint64_t Length(uint64_t text, uint64_t most = UINT64_MAX) const {
    uint64_t length = 0;
    while (text && length < most && byte_at_(text + length)) ++length;
    return length;
  }

  uint64_t Mix(uint64_t value) {
    hash_ = (hash_ ^ value) * 0x9e3779b97f4a7c15;
    return hash_ ^= hash_ >> 32;
  }

  uint64_t MixBytes(uint64_t start, uint64_t count) {
    for (uint64_t at = 0; at < count; ++at) Mix(byte_at_(start + at) + 1);
    return hash_;
  }

  uint64_t MixText(uint64_t text) { return MixBytes(text, Length(text)); }

  // Integers and whole strings are understood.
  uint64_t MixPrinted() {
    size_t next = model_.second + 1;
    for (uint64_t at = second_; !unseen_ && byte_at_(at); ++at) {
      if (byte_at_(at) != '%') continue;
      if (byte_at_(++at) == '%') continue;
      const auto is = [&](std::string_view letters) { return letters.find(char(byte_at_(at))) != letters.npos; };
      bool wide = false, cut = false;
      for (; is("0123456789 #+-.hjltz"); ++at) {
        wide |= is("jltz");
        cut |= is(".");
      }
      unseen_ = next == arguments_.size() || !is(wide || cut ? "diouxX" : "cdiopsuxX");
      if (unseen_) break;
      const uint64_t value = arguments_[next++];
      is("s") ? MixText(value) : Mix(wide || is("p") ? value : uint32_t(value));
    }
    return MixText(second_);
  }

  uint64_t Argument(int index, uint64_t otherwise) const { return index < 0 ? otherwise : arguments_[index]; }

  const LibraryModel& model_;
  const CallArguments& arguments_;
  const Read& byte_at_;
  const uint64_t first_ = Argument(model_.first, 0), second_ = Argument(model_.second, 0);
  const uint64_t limit_ = Argument(model_.length, UINT64_MAX);
  uint64_t hash_ = 0;
  bool unseen_ = false;
};

[[gnu::always_inline]] inline Revealed Reveal(const LibraryModel& model, const CallArguments& arguments,
                                              const auto& byte_at) {
  return Revealer(model, arguments, byte_at).Run();
}

}  // namespace harnessgen::ct
