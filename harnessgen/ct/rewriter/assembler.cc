#include "harnessgen/ct/rewriter/assembler.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCSectionELF.h>

#include "harnessgen/toolchain/error.h"

namespace harnessgen::ct {
namespace {

void KeepFirstError(const llvm::SMDiagnostic& diagnostic, void* kept) {
  std::string& error = *static_cast<std::string*>(kept);
  if (diagnostic.getKind() != llvm::SourceMgr::DK_Error || !error.empty()) return;
  error = fmt::format("{} in `{}`", diagnostic.getMessage().str(), diagnostic.getLineContents().trim().str());
  std::ranges::replace(error, '\t', ' ');
}

}  // namespace

AssemblerRun::AssemblerRun(const std::string& text)
    : context_(x86_.triple, x86_.syntax.get(), x86_.registers.get(), x86_.subtarget.get(), &sources_, &x86_.options) {
  sources_.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(text), {});
  sources_.setDiagHandler(KeepFirstError, &error_);
  context_.setDiagnosticHandler(
      [this](const llvm::SMDiagnostic& diagnostic, auto&&...) { KeepFirstError(diagnostic, &error_); });
  context_.setUseNamesOnTempLabels(true);
  sections_.reset(x86_.target->createMCObjectFileInfo(context_, true));
  context_.setObjectFileInfo(sections_.get());
}

std::string AssemblerRun::Run(llvm::MCStreamer& streamer, bool finish) {
  const std::unique_ptr<llvm::MCAsmParser> parser(llvm::createMCAsmParser(sources_, context_, streamer, *x86_.syntax));
  const std::unique_ptr<llvm::MCTargetAsmParser> instructions(
      x86_.target->createMCAsmParser(*x86_.subtarget, *parser, *x86_.instructions, x86_.options));
  parser->setTargetParser(*instructions);
  if (parser->Run(false, !finish) || context_.hadError()) throw Error("LLVM cannot assemble it: {}", error_);
  return std::string(object_);
}

CodeStreamer::CodeStreamer(AssemblerRun& assembler)
    : CodeStreamer(assembler, assembler.x86_.target->createMCAsmBackend(
                                  *assembler.x86_.subtarget, *assembler.x86_.registers, assembler.x86_.options)) {}

CodeStreamer::CodeStreamer(AssemblerRun& assembler, llvm::MCAsmBackend* backend)
    : MCELFStreamer(assembler.context_, std::unique_ptr<llvm::MCAsmBackend>(backend),
                    backend->createObjectWriter(assembler.out_),
                    std::unique_ptr<llvm::MCCodeEmitter>(assembler.x86_.target->createMCCodeEmitter(
                        *assembler.x86_.instructions, assembler.context_))) {}

bool CodeStreamer::InCode() const {
  const auto* section = static_cast<const llvm::MCSectionELF*>(getCurrentSectionOnly());
  return section && section->getFlags() & llvm::ELF::SHF_EXECINSTR;
}

}  // namespace harnessgen::ct
