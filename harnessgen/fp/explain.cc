#include "harnessgen/fp/explain.h"

#include <ranges>

#include <re2/re2.h>

#include "harnessgen/fp/wording.h"
#include "harnessgen/toolchain/error.h"

namespace harnessgen::fp {
namespace {

using Flips = std::vector<Flip*>;

// Whether a result is on one build's side of the flip.
bool Sides(const Result& result, const Flip& flip, int build) {
  const Result &own = *flip.seen[build].result, &other = *flip.seen[1 - build].result;
  if (flip.difference.consequence != Consequence::kJump) return Compare(result, own).consequence <= Consequence::kJump;
  const uint32_t at = flip.difference.index;
  return result.ending == own.ending && result.size == own.size &&
         std::abs(result.slots[at].number - own.slots[at].number) <
             std::abs(other.slots[at].number - own.slots[at].number) / 4;
}

// The sources of the build that has the wider types, which is the first if they are the same.
Build ReferenceFor(const Subject& subject) {
  const auto bytes = [](const Side& side) {
    size_t sum = 0;
    for (const Shape& shape : side.layout.shapes) sum += shape.kind == Kind::kReal ? shape.size : 0;
    return side.build.precision ? 0 : sum + 1;
  };
  Build build = subject.sides[bytes(subject.sides[1]) > bytes(subject.sides[0])].build;
  std::erase_if(build.flags, std::not_fn(IsPreprocessorFlag));
  build.precision = frontend::Precision::kLongDouble;
  return build.With({"-O0", "-fno-fast-math"});
}

void Judge(Workshop& workshop, const Build& build, const Flips& flips) {
  const auto give_up = [](Flip& flip, std::string_view why) {
    flip.verdict = fmt::format("unknown, with no build in long double: {}", why.substr(0, why.find('\n')));
  };
  try {
    const Reading& reading = workshop.readings().Of(build);
    Flips judged;
    std::vector<Side> sides;
    for (Flip* flip : flips) {
      try {
        sides.push_back(SideFor(*flip->subject, build, reading));
        judged.push_back(flip);
      } catch (const Error& error) {
        give_up(*flip, error.what());
      }
    }
    const fs::path binary = judged.empty() ? fs::path() : workshop.LinkAlone(sides);
    for (size_t i = 0; i < judged.size(); ++i) {
      Flip& flip = *judged[i];
      const Seen seen = Soloist(workshop, binary, std::to_string(i), 0).Run(flip.input);
      const bool first = Sides(*seen.result, flip, 0), second = Sides(*seen.result, flip, 1);
      if (first != second) flip.right = second;
      flip.verdict =
          fmt::format("{}: in long double, {}", flip.right ? fmt::format("build {}", *flip.right + 1) : "neither",
                      ShowEffect(seen, flip.difference));
    }
  } catch (const std::runtime_error& error) {
    for (Flip* flip : flips) give_up(*flip, error.what());
  }
}

// A flag may only move the boundary, so the neighbours of each input that flipped have to agree too.
bool Removes(Soloist& changed, Soloist& other, int other_side, const Flip& flip) {
  constexpr int kNeighbours = 24;
  if (!Sides(*changed.Run(flip.input, false).result, flip, other_side)) return false;
  Codec codec(flip.subject->spec.model);
  Random random(1);
  for (const Bytes& input : flip.others) {
    const Sample sample = codec.Parse(input);
    for (int i = 0; i <= kNeighbours; ++i) {
      const Bytes neighbour = Neighbour(codec, sample, std::min(i, 2), random);
      const Seen expected = other.Run(neighbour, false);
      if (Compare(*changed.Run(neighbour, false).result, *expected.result).consequence >=
          std::min(flip.difference.consequence, Consequence::kDiscrete)) {
        return false;
      }
      if (expected.result->ending == Ending::kSlow) break;
    }
  }
  return true;
}

void FindRemedies(Workshop& workshop, const fs::path& harness, const Pair& pair, Flips flips) {
  const std::vector<Change> changes = ChangesFor(pair, workshop.request().options.flags);
  for (const Change& change : changes) {
    if (flips.empty() || Interrupted()) return;
    std::vector<Side> sides;
    for (const Flip* flip : flips) sides.emplace_back(flip->subject->sides[change.side]).build = change.build;
    fs::path binary;
    try {
      binary = workshop.LinkAlone(sides);
    } catch (const std::runtime_error&) {
      continue;  // This compiler does not have the flag, or not for this language.
    }
    for (size_t i = 0; i < flips.size(); ++i) {
      Soloist changed(workshop, binary, std::to_string(i), 0),
          other(workshop, harness, flips[i]->subject->spec.id, 1 - change.side);
      if (Removes(changed, other, 1 - change.side, *flips[i])) flips[i]->remedy = change.text;
    }
    std::erase_if(flips, [](const Flip* flip) { return !flip->remedy.empty(); });
  }
  for (Flip* flip : flips) flip->remedy = changes.empty() ? "" : "no single change of flags removes it";
}

}  // namespace

std::vector<Change> ChangesFor(const Pair& pair, const Words& user_flags) {
  struct Cure {
    const char *cause, *flag;
  };
  constexpr const char *kFuses = "-mfma.?|-march=.*|-mavx512.*", *kFast = "-ffast-math|-Ofast|-ffp-model=fast";
  constexpr const char *kUnsafe = "-ffast-math|-Ofast|-ffp-model=fast|-funsafe-math-optimizations",
                       *kX87 = "-mfpmath=.*387.*";
  constexpr Cure kCures[] = {{kFuses, "-ffp-contract=off"},
                             {kUnsafe, "-fno-associative-math"},
                             {kUnsafe, "-fno-reciprocal-math"},
                             {kFast, "-fno-finite-math-only"},
                             {kX87, "-fexcess-precision=standard"},
                             {kX87, "-ffloat-store"},
                             {kFast, "-fno-unsafe-math-optimizations"}};
  const auto text_flags = [](Build build) {
    std::erase_if(build.flags,
                  [](const std::string& flag) { return !IsPreprocessorFlag(flag) || flag.starts_with("-std="); });
    return std::pair(build.flags, build.precision);
  };
  std::vector<Change> changes;
  if (text_flags(pair.builds[0]) != text_flags(pair.builds[1])) return changes;
  for (const auto& [cause, flag] : kCures) {
    for (const int side : {1, 0}) {
      const auto causes = [pattern = cause](const std::string& word) { return RE2::FullMatch(word, pattern); };
      if (!std::ranges::any_of(user_flags + pair.builds[side].flags, causes)) continue;
      changes.push_back({side, pair.builds[side].With({flag}), fmt::format("add {} to build {}", flag, side + 1)});
    }
  }
  for (const int side : {1, 0}) {
    const Words& flags = pair.builds[side].flags;
    for (const std::string& flag : std::views::reverse(flags)) {
      if (std::ranges::contains(pair.builds[1 - side].flags, flag) || flag == "-O0") continue;
      Change& change =
          changes.emplace_back(Change{side, pair.builds[side], fmt::format("drop {} from build {}", flag, side + 1)});
      std::erase(change.build.flags, flag);
    }
  }
  return changes;
}

void Explain(Workshop& workshop, const fs::path& binary, const Flips& flips) {
  std::map<std::string, Flips> by_reference;
  std::map<const Pair*, Flips> by_pair;
  for (Flip* flip : flips) {
    by_reference[ReferenceFor(*flip->subject).label()].push_back(flip);
    by_pair[flip->subject->pair].push_back(flip);
  }
  const std::vector<std::pair<const Pair*, Flips>> pairs(by_pair.begin(), by_pair.end());
  ParallelFor(pairs.size() + 1, workshop.request().options.threads(), [&](size_t job) {
    if (job > 0) return FindRemedies(workshop, binary, *pairs[job - 1].first, pairs[job - 1].second);
    for (const auto& [label, group] : by_reference) Judge(workshop, ReferenceFor(*group[0]->subject), group);
  });
}

}  // namespace harnessgen::fp
