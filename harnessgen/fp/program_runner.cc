#include "harnessgen/fp/program_runner.h"

#include <re2/re2.h>
#include <unistd.h>

#include <cstring>

#include "harnessgen/runtime/confine.h"
#include "harnessgen/toolchain/error.h"
#include "mutators/random.h"
#include "mutators/scalar.h"

namespace harnessgen::fp {
namespace {

using Words = std::vector<std::string>;
using Clock = std::chrono::steady_clock;

std::string TextOf(const Exit& exit) { return exit.err.empty() ? exit.out : exit.out + "[stderr] " + exit.err; }

}  // namespace

Words Spell(const Numbers& numbers) {
  Words words;
  for (const double number : numbers) {
    words.push_back(static_cast<float>(number) == number ? fmt::format("{:.160g}", number) : fmt::format("{}", number));
  }
  return words;
}

std::unique_ptr<Result> ResultOf(const Exit& exit) {
  auto result = std::make_unique_for_overwrite<Result>();
  result->ending = exit.timed_out ? Ending::kSlow : exit.signal ? Ending::kFault : Ending::kReturned;
  result->AddExact(exit.status);
  if (!exit.timed_out) result->AddText(exit.signal ? exit.out : TextOf(exit));
  return result;
}

Consequence Differ(const Exit& first, const Exit& second) {
  return Compare(*ResultOf(first), *ResultOf(second)).consequence;
}

std::string Show(const Exit& exit) {
  constexpr size_t kLongest = 60;
  if (exit.timed_out) return "does not end";
  if (exit.signal) return fmt::format("dies of SIG{}", sigabbrev_np(exit.signal));
  const std::string text = TextOf(exit);
  const std::string printed = text.substr(0, std::min(kLongest, text.find_last_not_of('\n') + 1));
  const std::string quoted = Json(printed).dump(-1, ' ', false, Json::error_handler_t::replace);
  return fmt::format("exits {}{}", exit.status, printed.empty() ? "" : " and prints " + quoted);
}

Exit ProgramRunner::Run(int side, const Words& words) {
  Invocation invocation{.arguments = {fs::absolute(programs_.files[side])}, .folder = scratch_.path()};
  invocation.arguments.insert(invocation.arguments.end(), words.begin(), words.end());
  if (programs_.confined) {
    invocation.before_exec = [here = Words{"."}] {
      if (!runtime::Confine(here)) _exit(127);
    };
  }
  const Clock::time_point begin = Clock::now();
  Exit exit = harnessgen::Run(invocation, limit_.value_or(Seconds(10)));
  if (!limit_ && !exit.timed_out) limit_ = Seconds(1) + 20 * (Clock::now() - begin);
  // The two name themselves in their diagnostics.
  RE2::GlobalReplace(&exit.err,
                     fmt::format("(?m){}|^{}\\b", RE2::QuoteMeta(invocation.arguments[0]),
                                 RE2::QuoteMeta(fs::path(programs_.files[side]).filename().string())),
                     "program");
  return exit;
}

ProgramRunner::Case ProgramRunner::Compare(const Words& words) {
  Case tried{words, {Run(0, words), Run(1, words)}};
  const std::unique_ptr<Result> first = ResultOf(tried.exits[0]), second = ResultOf(tried.exits[1]);
  tried.consequence = fp::Compare(*first, *second).consequence;
  Noise noise(first->values().size());
  if (tried.consequence != Consequence::kNone || fp::Compare(*first, *second, &noise).consequence == Consequence::kNone)
    return tried;
  noise = NoiseAround(words, noise.size());
  tried.consequence = fp::Compare(*first, *second, &noise).consequence;
  return tried;
}

// A flip is narrow, and the loss of digits is not. The largest gaps are passed over, since they may be the flip again.
Noise ProgramRunner::NoiseAround(const Words& words, size_t values) {
  constexpr size_t kNeighbours = 12, kPassedOver = 2;
  constexpr int64_t kMostUlps = 128;
  const Shape single = RealShape(4);
  Random random(1);
  std::vector<std::array<double, kNeighbours>> gaps(values);
  for (size_t round = 0; round < kNeighbours; ++round) {
    Numbers numbers;
    for (const std::string& word : words) {
      const long double own = ParseNumber(word);
      const long double moved = ToNumber(single, FromNumber(single, own) + random.Between(-kMostUlps, kMostUlps));
      const bool allowed = own != 0 && std::isfinite(moved) && programs_.limits[numbers.size()].Allows(moved);
      numbers.push_back(static_cast<double>(allowed ? moved : own));
    }
    Noise noise(values);
    MeasureNoise(*ResultOf(Run(0, Spell(numbers))), *ResultOf(Run(1, Spell(numbers))), noise);
    for (size_t i = 0; i < values; ++i) gaps[i][round] = noise[i];
  }
  Noise noise;
  for (std::array<double, kNeighbours>& list : gaps) {
    std::ranges::sort(list, std::greater());
    noise.push_back(list[kPassedOver]);
  }
  return noise;
}

void ProgramRunner::RequireRan(const Case& tried) const {
  const auto& [first, second] = tried.exits;
  if (first.timed_out && second.timed_out) throw Error("neither program ends on the values");
  if (first.signal && second.signal && !first.timed_out && !second.timed_out)
    throw Error("both programs crash on the values");
  for (const int side : {0, 1}) {
    if (tried.exits[side].status == 126 || tried.exits[side].status == 127)
      throw Error("{} does not start: {}", programs_.files[side], tried.exits[side].err);
  }
}

bool ProgramRunner::Refused(const Case& tried) {
  const Exit& exit = tried.exits[0];
  return (exit.status != 0 && exit.out.empty() && !exit.err.empty()) ||
         Identical(*ResultOf(exit), *ResultOf(Run(0, {})));
}

}  // namespace harnessgen::fp
