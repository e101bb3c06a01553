#include "harnessgen/ct/declassified.h"

#include "harnessgen/toolchain/error.h"

namespace harnessgen::ct {
namespace {

// A place may leave out a function's outer scopes, and a file's outer folders.
bool NamesFunction(const std::string& place, const std::string& function) {
  return !place.contains('.') && ("::" + FunctionName(function)).ends_with("::" + FunctionName(place));
}

bool NamesLine(const std::string& place, const std::string& file, unsigned line) {
  return fmt::format("/{}:{}", file, line).ends_with(place.starts_with('/') ? place : '/' + place);
}

// Clang's line tables give a function that was inlined no scope.
bool Covers(const std::string& place, const Frame& frame, bool inlined) {
  return NamesFunction(place, frame.function) || NamesLine(place, frame.file, frame.line) ||
         (inlined && frame.function == Unqualified(place));
}

bool IsInSources(const std::string& place, const Program& program) {
  return std::ranges::any_of(program.functions, [&](const Function& function) {
    for (unsigned line = function.place.line; line <= function.last_line; ++line) {
      if (NamesLine(place, function.place.file, line)) return true;
    }
    return NamesFunction(place, function.name);
  });
}

bool IsInMachineCode(const std::string& place, Subject& subject) {
  const auto covers = [&](const Frame& frame) { return Covers(place, frame, false); };
  for (const Module& module : subject.probed().modules()) {
    for (uint32_t index = 0; index < module.listing.statements.size(); ++index) {
      if (std::ranges::any_of(subject.FramesAt({&module, index}), covers)) return true;
    }
  }
  return false;
}

// An assumption that stands in the target's own code is no part of what ships, so its jumps are declassified too.
std::vector<std::string> Places(Subject& subject, const Program& program, const Spec& spec) {
  std::vector<std::string> places;
  for (const Annotation& note : spec.annotations) {
    if (note.kind != Annotation::Kind::kDeclassified) continue;
    if (!IsInSources(note.text, program) && !IsInMachineCode(note.text, subject)) {
      throw Error("{}: malformed spec: \"{}\" names no function, nor a line of one as FILE:LINE", note.place.text(),
                  note.text);
    }
    places.push_back(note.text);
  }
  for (const Function* function : spec.reach) {
    for (const Annotation& note : function->annotations) {
      if (note.kind != Annotation::Kind::kAssumption) continue;
      places.push_back(fmt::format("{}:{}", fs::path(note.place.file).filename().string(), note.place.line));
    }
  }
  return places;
}

}  // namespace

std::set<uint32_t> DeclassifiedJumps(Subject& subject, const Program& program, const Spec& spec) {
  const ProbedProgram& probed = subject.probed();
  const std::vector<std::string> places = Places(subject, program, spec);
  std::set<uint32_t> blocks;
  for (uint32_t block = 0; !places.empty() && block < probed.blocks(); ++block) {
    if (!probed.BlockOf(block).steerable) continue;
    const std::vector<Frame> frames = subject.FramesAt(probed.ExitOf(block));
    const auto covers = [&](const std::string& place) { return Covers(place, frames[0], frames.size() > 1); };
    if (!frames.empty() && std::ranges::any_of(places, covers)) blocks.insert(block);
  }
  return blocks;
}

}  // namespace harnessgen::ct
