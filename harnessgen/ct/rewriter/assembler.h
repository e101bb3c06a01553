// Runs LLVM's assembler on a text, into a streamer of the caller's that sees what goes into sections of code.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/MC/MCELFStreamer.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/raw_ostream.h>

#include "harnessgen/ct/rewriter/x86.h"

namespace harnessgen::ct {

class AssemblerRun {
 public:
  explicit AssemblerRun(const std::string& text);

  // Returns the object file, or nothing unless `finish`. Throws LLVM's first error.
  std::string Run(llvm::MCStreamer& streamer, bool finish);

 private:
  friend class CodeStreamer;

  const X86& x86_ = X86::Get();
  llvm::SourceMgr sources_;
  llvm::MCContext context_;
  std::unique_ptr<llvm::MCObjectFileInfo> sections_;
  llvm::SmallString<0> object_;
  llvm::raw_svector_ostream out_{object_};
  std::string error_;
};

class CodeStreamer : public llvm::MCELFStreamer {
 protected:
  explicit CodeStreamer(AssemblerRun& assembler);

  bool InCode() const;

 private:
  CodeStreamer(AssemblerRun& assembler, llvm::MCAsmBackend* backend);
};

}  // namespace harnessgen::ct
