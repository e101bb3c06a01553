#include "harnessgen/fp/wording.h"

#include <fmt/ranges.h>

#include <cfloat>
#include <sstream>

#include "harnessgen/spec/values.h"
#include "mutators/doubt.h"

namespace harnessgen::fp {
namespace {

bool InFloat(const Decision& decision) {
  return static_cast<float>(decision.left) == decision.left && static_cast<float>(decision.right) == decision.right;
}

// A compiler may rearrange a comparison, so that it is no longer one of the operands that the probe saw.
bool Explains(const Decision& decision, Relation relation) {
  const long double left = decision.left, right = decision.right;
  const std::array truths = {left == right, left != right, (left < right), left <= right, left > right, left >= right};
  return truths.at(static_cast<size_t>(relation)) == (decision.outcome != 0);
}

}  // namespace

std::string NameOf(const Seen& seen, uint32_t index) {
  std::istringstream lines(seen.names);
  std::string name;
  for (uint32_t i = 0; i <= index; ++i) {
    if (!std::getline(lines, name)) return "";
  }
  return name;
}

std::string ShowReal(long double number, bool single) {
  if (single) return fmt::format("{}", static_cast<float>(number));
  if (static_cast<double>(number) != number && !std::isnan(number)) return fmt::format("{}", number);
  return fmt::format("{}", static_cast<double>(number));
}

std::string ShowDecision(const Site& site, const Encounter& encounter, int build) {
  constexpr std::array kSigns = {"==", "!=", "<", "<=", ">", ">="};
  const Decision& decision = encounter.decisions[build];
  const bool single = std::ranges::all_of(encounter.decisions, InFloat);
  const std::string left = ShowReal(decision.left, single), right = ShowReal(decision.right, single);
  const char* truth = decision.outcome ? "true" : "false";
  if (decision.kind == Decision::Kind::kMissing || decision.kind == Decision::Kind::kCall) return "";
  // The operands that the probes saw are not those that the build without them had.
  if (decision.kind == Decision::Kind::kRounding)
    return fmt::format("{} gives {}", encounter.inferred ? "it" : left, decision.outcome);
  if (decision.kind == Decision::Kind::kClass || encounter.inferred || !Explains(decision, site.relation))
    return fmt::format("it is {}", truth);
  return fmt::format("{} {} {} is {}", left, kSigns.at(static_cast<size_t>(site.relation)), right, truth);
}

std::string ShowGap(const Decision& decision) {
  const long double left = decision.left, right = decision.right;
  if (decision.kind != Decision::Kind::kComparison && decision.kind != Decision::Kind::kRounding) return "reached";
  if (left == right) return fmt::format("a tie at {}", ShowReal(left, InFloat(decision)));
  if (left == 0 || right == 0 || !std::isfinite(left - right)) return fmt::format("{:.3g} against {:.3g}", left, right);
  const Shape shape = RealShape(InFloat(decision) ? 4 : 8);
  const Ordinal ulps = Magnitude(FromNumber(shape, left) - FromNumber(shape, right));
  if (ulps > 1'000'000) return fmt::format("{:.9g} against {:.9g}", left, right);
  return fmt::format("{} apart at {:.6g}", Counted(std::max<uint64_t>(ulps, 1), "ULP"), left);
}

std::string ShowEffect(const Seen& seen, const Difference& difference) {
  const Result& result = *seen.result;
  if (result.ending == Ending::kSlow) return "it hangs";
  if (result.ending != Ending::kReturned && result.ending != Ending::kExited) return "it crashes";
  if (result.threw && NameOf(seen, difference.index) == "the exception") return "it throws " + seen.thrown;
  if (result.values().empty()) return "it returns";
  const uint32_t index = std::min<uint32_t>(difference.index, result.values().size() - 1);
  const std::string name = NameOf(seen, index);
  if (name.empty()) return "it prints " + Json(seen.printed).dump(-1, ' ', false, Json::error_handler_t::replace);
  const Value& value = result.slots[index];
  if (value.epsilon == 0)
    return fmt::format(
        "{} = {}", name,
        std::abs(value.number) < 0x1p53 ? static_cast<int64_t>(value.number) : static_cast<int64_t>(value.exact));
  return fmt::format("{} = {}", name, ShowReal(value.number, value.epsilon == FLT_EPSILON));
}

std::string ShowConsequence(const Flip& flip) {
  const auto& [first, second] = flip.seen;
  const uint32_t index = flip.difference.index;
  const int odd = first.result->ending == Ending::kReturned || first.result->ending == Ending::kExited ? 2 : 1;
  const std::string name = NameOf(first, index).empty() ? "the output" : NameOf(first, index);
  if (flip.difference.consequence == Consequence::kDiscrete && first.result->threw != second.result->threw)
    return fmt::format("build {} throws", first.result->threw ? 1 : 2);
  switch (flip.difference.consequence) {
    case Consequence::kHang:
      return fmt::format("build {} hangs", odd);
    case Consequence::kCrash:
      return fmt::format("build {} crashes", odd);
    case Consequence::kNotFinite:
      return fmt::format("{} is not finite in build {}", name,
                         std::isfinite(first.result->slots[index].number) ? 2 : 1);
    case Consequence::kJump:
      return fmt::format("{} jumps by {:.3g}", name,
                         std::abs(first.result->slots[index].number - second.result->slots[index].number));
    default:
      return name + " changes";
  }
}

std::string ShowWidth(const Width& width) {
  if (width.share >= 1) return "nearly all inputs";
  if (width.share > 0) return fmt::format("about {:.0f}% of random inputs", 100 * width.share);
  if (width.ulps == 0) return "isolated points: most inputs 1 ULP away agree";
  return fmt::format("inputs up to about {} away", Counted(width.ulps, "ULP"));
}

// A value that came as a float is shown as one, whatever its parameter's type.
std::string ShowInput(const Subject& subject, ByteView input) {
  Model model = subject.spec.model;
  for (Shape& shape : model.shapes) {
    if (shape.kind == Kind::kReal) shape.size = shape.width;
  }
  return ShowCall(subject.spec.name, model, input);
}

std::string ShowHex(const Subject& subject, ByteView input) {
  constexpr size_t kMost = 32;
  Codec codec(subject.spec.model);
  const Sample sample = codec.Parse(input);
  Words parts;
  for (const uint32_t field : sample.scalars) {
    const Shape& shape = codec.shape(sample.fields[field]);
    const auto number = static_cast<double>(ToNumber(shape, codec.Value(sample, field)));
    if (shape.kind == Kind::kReal && number != 0)
      parts.push_back(fmt::format("{} = {:a}", PathOf(codec, sample, field), number));
  }
  if (parts.size() > kMost) {
    parts.resize(kMost);
    parts.emplace_back("...");
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace harnessgen::fp
