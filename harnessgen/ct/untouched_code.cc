#include "harnessgen/ct/untouched_code.h"

#include <llvm/DebugInfo/Symbolize/Symbolize.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/ObjectFile.h>
#include <re2/re2.h>

#include "harnessgen/toolchain/error.h"

namespace harnessgen::ct {
namespace {

std::span<const uint8_t> AsBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

// Relative to the working folder if it is inside it.
std::string Displayed(const fs::path& file) {
  const fs::path normal = file.lexically_normal(), relative = normal.lexically_relative(fs::current_path());
  return relative.empty() || *relative.begin() == ".." ? normal : relative;
}

}  // namespace

struct UntouchedCode::Image {
  llvm::object::OwningBinary<llvm::object::ObjectFile> file;
  llvm::symbolize::LLVMSymbolizer symbolizer;

  std::span<const uint8_t> CodeAt(uint64_t address) const {
    for (const llvm::object::SectionRef& section : file.getBinary()->sections()) {
      const uint64_t offset = address - section.getAddress();
      if (section.isText() && offset < section.getSize())
        return AsBytes(llvm::cantFail(section.getContents()).substr(offset));
    }
    return {};
  }
};

bool Frame::in_system() const {
  return file.starts_with("/usr/include/") || file.contains("/include/c++/") ||
         (file.contains("/include/") && (file.contains("/lib/gcc/") || file.contains("/lib/clang/")));
}

UntouchedCode::UntouchedCode(const ProbedProgram& program, fs::path executable)
    : program_(program), executable_(std::move(executable)), image_(std::make_unique<Image>()) {
  auto file = llvm::object::ObjectFile::createObjectFile(executable_.string());
  if (!file) throw Error("cannot read {}: {}", executable_.string(), llvm::toString(file.takeError()));
  image_->file = std::move(*file);
}

UntouchedCode::~UntouchedCode() = default;

uint64_t UntouchedCode::AddressOf(std::string_view name) const {
  for (const llvm::object::SymbolRef& symbol : image_->file.getBinary()->symbols()) {
    if (std::string_view(llvm::cantFail(symbol.getName())) == name) return llvm::cantFail(symbol.getAddress());
  }
  throw Error("{} has no symbol {}", executable_.string(), name);
}

std::string UntouchedCode::NameData(uint64_t address) {
  auto global = image_->symbolizer.symbolizeData(*image_->file.getBinary(), {address});
  if (!global) llvm::consumeError(global.takeError());
  if (!global || address - global->Start >= global->Size) return fmt::format("{:#x}", address);
  return fmt::format("{}+{:#x}", global->Name, address - global->Start);
}

uint64_t UntouchedCode::StartOf(Spot spot) const {
  if (!spot.module->object.symbols.contains(spot.symbol())) return 0;
  const Module* kept = program_.Resolve(*spot.module, spot.symbol());
  return kept ? kept->object.symbols.at(spot.symbol()).address : 0;
}

// It reads the object and not the executable, in which the linker has replaced some instructions by others.
const std::vector<uint32_t>& UntouchedCode::Offsets(Spot spot) {
  const Position position = spot.statement().position;
  const auto code = AsBytes(spot.module->object.symbols.at(spot.symbol()).code);
  std::vector<uint32_t>& offsets = offsets_[{spot.module, position.symbol}];
  size_t at = offsets.empty() ? 0 : offsets.back() + Decode(code.subspan(offsets.back()))->size;
  while (offsets.size() <= position.ordinal) {
    const std::optional<Decoded> decoded = Decode(code.subspan(at));
    if (!decoded) break;
    if (!decoded->instruction.filler) offsets.push_back(at);
    at += decoded->size;
  }
  return offsets;
}

std::optional<Located> UntouchedCode::Locate(Spot spot) {
  const uint64_t start = StartOf(spot);
  const uint32_t ordinal = spot.statement().position.ordinal;
  if (!start || Offsets(spot).size() <= ordinal) return std::nullopt;
  const uint64_t offset = Offsets(spot)[ordinal];
  const Instruction compiled =
      Decode(AsBytes(spot.module->object.symbols.at(spot.symbol()).code).subspan(offset))->instruction;
  const Instruction& read = spot.instruction();
  const std::span<const uint8_t> code = image_->CodeAt(start + offset);
  const std::optional<Decoded> decoded = Decode(code);
  if (!decoded || compiled.flow != read.flow || compiled.observations.size() != read.observations.size())
    return std::nullopt;
  return Located{start + offset, offset, *decoded, Disassemble(code, start + offset)};
}

std::vector<Frame> UntouchedCode::Frames(Spot spot) {
  const uint64_t start = StartOf(spot);
  std::vector<Frame> frames;
  if (!start) return frames;
  const std::vector<uint32_t>& offsets = Offsets(spot);
  // What a compiler merged from several lines has line 0. The instruction before it says roughly where it belongs.
  for (size_t count = std::min<size_t>(offsets.size(), spot.statement().position.ordinal + 1); count > 0; --count) {
    // A prefix that is written as a byte has no line, so the instruction's last byte is asked about.
    const uint64_t address = start + offsets[count - 1];
    const std::optional<Decoded> decoded = Decode(image_->CodeAt(address));
    auto inlined = image_->symbolizer.symbolizeInlinedCode(*image_->file.getBinary(),
                                                           {address + (decoded ? decoded->size - 1 : 0)});
    if (!inlined) {
      llvm::consumeError(inlined.takeError());
      break;
    }
    for (unsigned index = 0; index < inlined->getNumberOfFrames(); ++index) {
      const llvm::DILineInfo& info = inlined->getFrame(index);
      if (info.Line == 0 && index == 0) break;
      if (info.Line) frames.push_back({info.FunctionName, Displayed(info.FileName), info.Line, info.Column});
    }
    if (!frames.empty()) break;
  }
  return frames;
}

std::string FunctionAt(const fs::path& executable, uint64_t address) {
  auto info = llvm::symbolize::LLVMSymbolizer().symbolizeCode(executable.string(), {address});
  if (!info) llvm::consumeError(info.takeError());
  return info && info->FunctionName != llvm::DILineInfo::BadString ? info->FunctionName : "";
}

std::string Demangled(const std::string& symbol) { return llvm::demangle(symbol); }

std::string FunctionName(const std::string& symbol) {
  static const RE2 kDecoration(R"(\(anonymous namespace\)::|\[abi:\w+\]|<[^<>]*>)");
  std::string name = Demangled(symbol);
  while (RE2::GlobalReplace(&name, kDecoration, "") > 0) continue;
  name.resize(std::min(name.find_first_of("(."), name.size()));
  return name.substr(name.rfind(' ', name.find("operator")) + 1);  // A template's name comes after its result.
}

}  // namespace harnessgen::ct
