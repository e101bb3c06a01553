#include "harnessgen/fp/plot.h"

#include "harnessgen/fp/wording.h"
#include "harnessgen/spec/values.h"
#include "mutators/doubt.h"
#include "mutators/edit.h"

namespace harnessgen::fp {

Json PlotAround(const Flip& flip, const Sites& sites, const std::function<const Observation*(ByteView)>& observe) {
  constexpr int64_t kEachSide = 12;
  constexpr size_t kMostTried = 8;
  if (flip.difference.consequence >= Consequence::kCrash) return {};
  Codec codec(flip.subject->spec.model);
  const Sample sample = codec.Parse(flip.input);
  const int64_t step = std::max<int64_t>(1, flip.width.ulps / 2);
  const auto point = [&](uint32_t field, int64_t ulps) {
    const Shape& shape = codec.shape(sample.fields[field]);
    const Ordinal value = Clamp(shape, codec.Value(sample, field) + ulps);
    Bytes input = sample.bytes;
    SetScalar(codec, sample.fields[field], value, input);
    Json json = {{"ulps", ulps}, {"input", ShowScalar(shape, value)}, {"values", {nullptr, nullptr}}, {"flips", false}};
    const Observation* observation = observe(input);
    if (!observation) return json;
    for (const int build : {0, 1}) {
      const Result& result = observation->results[build];
      if (result.ending == Ending::kReturned && flip.difference.index < result.values().size())
        json["values"][build] = result.slots[flip.difference.index].number;
    }
    json["flips"] = std::ranges::any_of(observation->encounters(), [&](const Encounter& encounter) {
      return sites.condition(encounter.decisions[0].site) == flip.condition &&
             encounter.verdict != Encounter::Verdict::kAgrees;
    });
    return json;
  };

  // The best real is one that leaves the flip in both directions.
  std::optional<std::pair<int, uint32_t>> best;
  for (size_t tried = 0; const uint32_t field : sample.scalars) {
    if (codec.shape(sample.fields[field]).kind != Kind::kReal || ++tried > kMostTried) continue;
    const int stays = int{point(field, -kEachSide * step)["flips"].get<bool>()} +
                      int{point(field, kEachSide * step)["flips"].get<bool>()};
    if (!best || stays < best->first) best = {stays, field};
  }
  if (!best) return {};
  const std::string effect = ShowEffect(flip.seen[0], flip.difference);
  Json plot = {{"variable", PathOf(codec, sample, best->second)},
               {"output", effect.starts_with("it ") ? "the output" : effect.substr(0, effect.find(" = "))}};
  for (int64_t index = -kEachSide; index <= kEachSide; ++index)
    plot["points"].push_back(point(best->second, index * step));
  return plot;
}

}  // namespace harnessgen::fp
