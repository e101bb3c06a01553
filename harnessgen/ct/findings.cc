#include "harnessgen/ct/findings.h"

#include <fmt/ranges.h>

#include "harnessgen/report/terminal.h"
#include "harnessgen/runtime/ct/models.h"
#include "harnessgen/spec/values.h"
#include "mutators/doubt.h"

namespace harnessgen::ct {
namespace {

constexpr size_t kMostListed = 3;

std::string RuleOf(const Leak& leak) {
  if (leak.witness.note.cache) return "ct/cache";
  return std::array{"ct/branch", "ct/address", "ct/variable-time"}.at(size_t(leak.suspect.channel));
}

std::string WhatIsDecided(const Leak& leak) {
  const Instruction& instruction = leak.suspect.spot.instruction();
  const bool address = leak.suspect.channel == Channel::kAddress;
  if (leak.witness.note.cache) return "which cache line this access loads, and so a hit or a miss";
  if (leak.suspect.model >= 0) {
    return fmt::format(fmt::runtime(address ? "the memory that {} touches" : "how long {} takes"),
                       Demangled(std::string(kLibraryModels[leak.suspect.model].name)));
  }
  if (address) return "this address";
  if (leak.suspect.channel == Channel::kBranch) return instruction.indirect ? "where this jump goes" : "this branch";
  return instruction.repeats ? "how often this instruction repeats" : "an operand of an instruction whose time varies";
}

// The first values in which two inputs differ, since a long argument is shown cut short.
std::string Differences(const Model& model, const InputPair& pair) {
  Codec codec(model);
  const Sample first = codec.Parse(pair[0]), second = codec.Parse(pair[1]);
  if (first.scalars != second.scalars || first.bytes.size() != second.bytes.size()) return "a length";
  std::vector<std::string> paths;
  for (const uint32_t field : first.scalars) {
    if (codec.Value(first, field) != codec.Value(second, field)) paths.push_back(PathOf(codec, first, field));
  }
  const std::string listed =
      fmt::to_string(fmt::join(std::span(paths).first(std::min(paths.size(), kMostListed)), ", "));
  return paths.size() > kMostListed ? fmt::format("{} and {} more", listed, paths.size() - kMostListed) : listed;
}

Json Describe(Subject& subject, const Spec& spec, const Leak& leak, std::span<const Frame> callers) {
  const Spot spot = leak.suspect.spot;
  const Located located = *subject.untouched().Locate(spot);
  Json json = {
      {"disassembly", located.disassembly},   {"at", fmt::format("{}+{:#x}", Demangled(spot.symbol()), located.offset)},
      {"built_with", subject.OriginOf(spot)}, {"callers", Json::array()},
      {"visit", leak.evidence.visit + 1},     {"calls", Json::array()}};
  for (const Frame& frame : callers) json["callers"].push_back(fmt::format("{} at {}", frame.function, frame.place()));
  for (const int side : {0, 1}) {
    json["calls"].push_back(
        {{"call", ShowCall(spec.name, spec.model, leak.witness.pair[side], true)}, {"seen", leak.evidence.seen[side]}});
  }
  return json;
}

std::string Placed(const Json& instruction) {
  return fmt::format("{} at {}", instruction["disassembly"].get<std::string>(), instruction["at"].get<std::string>());
}

void AddDetails(Finding& finding, const Spec& spec, const Leak& leak) {
  const Json& instructions = finding.extra["instructions"];
  auto& details = finding.details;
  details.emplace_back("built with", instructions[0]["built_with"].get<std::string>() + ": " + Placed(instructions[0]));
  for (size_t index = 1; index < std::min(instructions.size(), kMostListed); ++index) {
    details.emplace_back("and", Placed(instructions[index]));
  }
  if (instructions.size() > kMostListed) {
    details.emplace_back("and", Counted(instructions.size() - kMostListed, "more instruction"));
  }
  for (const Json& caller : instructions[0]["callers"]) details.emplace_back("inlined in", caller);
  const std::string when = leak.evidence.visit ? fmt::format(" in round {}", leak.evidence.visit + 1) : "";
  for (const int side : {0, 1}) {
    details.emplace_back(fmt::format("call {}", side + 1),
                         fmt::format("{}   {}{}", ShowCall(spec.name, spec.model, leak.witness.pair[side]),
                                     leak.evidence.seen[side], when));
  }
  details.emplace_back("differ in", Differences(spec.model, leak.witness.pair));
}

}  // namespace

std::vector<Frame> BlameFrames(Subject& subject, Spot spot, const Context& context) {
  std::vector<Frame> frames = subject.FramesAt(spot);
  for (uint32_t depth = 0; frames.empty() && depth < context.depth; ++depth) {
    frames = subject.FramesAt(subject.probed().ExitOf(context.callers[depth]));
  }
  return frames;
}

std::vector<Witnessed> FindingsOf(Subject& subject, const Spec& spec, const std::vector<Leak>& leaks) {
  std::map<std::tuple<std::string, unsigned, std::string>, std::pair<Witnessed, const Leak*>> lines;
  for (const Leak& leak : leaks) {
    if (!leak.confirmed()) continue;
    std::vector<Frame> frames = BlameFrames(subject, leak.suspect.spot, leak.witness.note.context);
    if (frames.empty()) frames.push_back({spec.name, spec.signature().place.file, spec.signature().place.line});
    const Frame& frame = frames.front();
    const Finding fresh{.rule = RuleOf(leak),
                        .target = spec.name,
                        .file = frame.file,
                        .line = frame.line,
                        .column = frame.column,
                        .message = "leak: a secret decides " + WhatIsDecided(leak)};
    const auto entry = lines.try_emplace({frame.file, frame.line, fresh.rule},
                                         Witnessed{fresh, leak.witness.pair, frame.function}, &leak);
    entry.first->second.first.finding.extra["instructions"].push_back(
        Describe(subject, spec, leak, std::span(frames).subspan(1)));
  }
  std::vector<Witnessed> findings;
  for (auto& [key, entry] : lines)
    AddDetails(findings.emplace_back(std::move(entry.first)).finding, spec, *entry.second);
  return findings;
}

}  // namespace harnessgen::ct
