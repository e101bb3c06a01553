#include "harnessgen/fp/programs.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include <cstring>
#include <memory>

#include "harnessgen/report/terminal.h"
#include "harnessgen/runtime/confine.h"
#include "harnessgen/runtime/fp/result.h"
#include "harnessgen/toolchain/error.h"
#include "mutators/bisection.h"
#include "mutators/random.h"
#include "mutators/scalar.h"

namespace harnessgen::fp {
namespace {

using Words = std::vector<std::string>;
using Numbers = std::vector<double>;
using Clock = std::chrono::steady_clock;

// A float is written with all its digits, so that it is the same number to strtof and to strtod.
Words Spell(const Numbers& numbers) {
  Words words;
  for (const double number : numbers) {
    words.push_back(static_cast<float>(number) == number ? fmt::format("{:.160g}", number) : fmt::format("{}", number));
  }
  return words;
}

Consequence Differ(const Exit& first, const Exit& second) {
  const auto read = [](const Exit& exit) {
    auto result = std::make_unique_for_overwrite<Result>();
    result->ending = exit.timed_out ? Ending::kSlow : exit.signal ? Ending::kFault : Ending::kReturned;
    result->AddExact(exit.status);
    if (!exit.timed_out) result->AddText(exit.out);
    return result;
  };
  return Compare(*read(first), *read(second)).consequence;
}

std::string Show(const Exit& exit) {
  constexpr size_t kLongest = 60;
  if (exit.timed_out) return "does not end";
  if (exit.signal) return fmt::format("dies of SIG{}", sigabbrev_np(exit.signal));
  const std::string printed = exit.out.substr(0, std::min(kLongest, exit.out.find_last_not_of('\n') + 1));
  const std::string quoted = Json(printed).dump(-1, ' ', false, Json::error_handler_t::replace);
  return fmt::format("exits {}{}", exit.status, printed.empty() ? "" : " and prints " + quoted);
}

class Runner {
 public:
  explicit Runner(const Programs& programs) : programs_(programs) {}

  Exit Run(int side, const Words& words) {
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
    return exit;
  }

 private:
  const Programs& programs_;
  ScratchFolder scratch_;
  std::optional<Seconds> limit_;  // It follows from how long the first run took.
};

struct Case {
  Words words;
  std::array<Exit, 2> exits;
  Consequence consequence = Consequence::kNone;
  bool from_rounding = false;
};

class Explorer {
 public:
  explicit Explorer(const Programs& programs) : programs_(programs), runner_(programs), random_(programs.seed) {
    for (const std::string& word : programs.start) start_.push_back(static_cast<double>(ParseNumber(word)));
  }

  void Explore() {
    const std::array<Exit, 2> first = Try(programs_.start);
    if (first[0].timed_out && first[1].timed_out) throw Error("neither program ends on the start values");
    for (const int side : {0, 1}) {
      if (first[side].status == 126 || first[side].status == 127) {
        throw Error("{} does not start: {}", programs_.files[side], first[side].err);
      }
      if (Differ(first[side], runner_.Run(side, programs_.start)) != Consequence::kNone) {
        throw Error("{} gives different results for the same values, so it cannot be compared", programs_.files[side]);
      }
    }
    Nudge();
    for (int round = 0; !Spent(); ++round) Cross(round);
  }

  std::vector<Case> cases;
  uint64_t executions = 0, last_digits = 0;
  bool varied = false;  // The first program has given two results.

 private:
  bool Spent() const {
    constexpr uint64_t kUsual = 1000;
    constexpr int kEnough = 5;
    if (Interrupted()) return true;
    if (programs_.executions) return executions >= programs_.executions;
    if (programs_.time > Seconds(0)) return Clock::now() - begin_ >= programs_.time;
    return executions >= kUsual || std::ranges::count(cases, false, &Case::from_rounding) >= kEnough;
  }

  Case Compare(const Words& words) {
    Case tried{words, {runner_.Run(0, words), runner_.Run(1, words)}};
    tried.consequence = Differ(tried.exits[0], tried.exits[1]);
    return tried;
  }

  std::array<Exit, 2> Try(const Words& words) {
    ++executions;
    const Case tried = Compare(words);
    if (tried.consequence == Consequence::kNone) {
      last_digits += tried.exits[0].out != tried.exits[1].out;
    } else {
      Add(tried);
    }
    return tried.exits;
  }

  // A case comes from the rounding of its input if the programs agree on the nearest floats, and one of them gives
  // that same result for all that rounds to those. If they differ on those floats too, that is the better case.
  void Add(Case tried) {
    Numbers nearest, edge;
    for (const std::string& word : tried.words) {
      const long double number = ParseNumber(word);
      const auto rounded = static_cast<float>(number);
      const double next = std::nextafter(rounded, number > rounded ? INFINITY : -INFINITY);
      nearest.push_back(rounded);
      edge.push_back(rounded == number ? rounded : rounded + 0.499 * (next - rounded));
    }
    if (nearest != edge && std::ranges::all_of(nearest, [](double x) { return std::isfinite(x); })) {
      const Case floats = Compare(Spell(nearest));
      if (floats.consequence == Consequence::kNone) {
        const int rounds = Differ(floats.exits[0], tried.exits[0]) == Consequence::kNone ? 0 : 1;
        tried.from_rounding = Differ(floats.exits[0], runner_.Run(rounds, Spell(edge))) == Consequence::kNone;
      } else {
        tried = floats;
      }
    }
    if (std::ranges::find(cases, tried.words, &Case::words) == cases.end()) cases.push_back(tried);
  }

  // Each value by less than a float can tell, and then by the least that it can.
  void Nudge() {
    for (size_t i = 0; i < start_.size(); ++i) {
      const auto single = static_cast<float>(start_[i]);
      for (const double value : {start_[i] + 1e-10, start_[i] - 1e-10, double{std::nextafter(single, INFINITY)},
                                 double{std::nextafter(single, -INFINITY)}}) {
        Numbers numbers = start_;
        numbers[i] = value;
        if (!Spent()) Try(Spell(numbers));
      }
    }
  }

  // From a point near the start, goes along one value until the first program's result changes, and bisects there.
  void Cross(int round) {
    const Shape shape = RealShape(round % 3 == 2 ? 8 : 4);
    const double spread = std::ldexp(1, -static_cast<int>(random_.Between(3, 10)));
    Numbers numbers;
    for (const double value : start_) {
      const double moved = value * (1 + spread * (2 * random_.Fraction() - 1));
      numbers.push_back(static_cast<double>(ToNumber(shape, FromNumber(shape, moved))));
    }
    const Exit here = Try(Spell(numbers))[0];
    double& value = numbers[random_.Below(numbers.size())];
    const double origin = value;
    const auto changes = [&](Ordinal at) {
      ++executions;
      value = static_cast<double>(ToNumber(shape, at));
      const Consequence consequence = Differ(here, runner_.Run(0, Spell(numbers)));
      return consequence > Consequence::kJump;
    };
    for (double step = 4 * spread * (origin == 0 ? 1 : origin); std::abs(step) < 1e3 * (std::abs(origin) + 1);
         step *= 8) {
      for (const Ordinal far : {FromNumber(shape, origin + step), FromNumber(shape, origin - step)}) {
        if (Spent() || !changes(far)) continue;
        varied = true;
        Bisection bisection(shape, {FromNumber(shape, origin), {false, NAN}}, {far, {true, NAN}});
        for (std::optional<Ordinal> at; !Spent() && (at = bisection.Ask());)
          bisection.Tell(Sighting{changes(*at), NAN});
        for (const Ordinal end : {bisection.nearer().at, bisection.farther().at}) {
          value = static_cast<double>(ToNumber(shape, end));
          if (!Spent()) Try(Spell(numbers));
        }
        return;
      }
    }
  }

  const Programs& programs_;
  Runner runner_;
  Random random_;
  Numbers start_;
  Clock::time_point begin_ = Clock::now();
};

Finding Describe(const Programs& programs, const std::vector<Case>& cases) {
  constexpr size_t kMostShown = 10;
  const bool from_rounding = cases.front().from_rounding;
  Finding finding{.rule = from_rounding ? "fp/input-rounding" : "fp/branch",
                  .target = fmt::format("{} and {}", programs.files[0], programs.files[1]),
                  .message = fmt::format("the programs differ in {}{}", Counted(cases.size(), "case"),
                                         from_rounding ? ", only because one of them rounds the decimal input to float"
                                                       : " in which both get the very same values")};
  for (const Case& one : cases) {
    finding.extra["cases"].push_back({{"arguments", one.words}, {"results", {Show(one.exits[0]), Show(one.exits[1])}}});
    if (finding.details.size() >= kMostShown) continue;
    finding.details.emplace_back("case", fmt::format("{}: the first {}, the second {}", fmt::join(one.words, " "),
                                                     Show(one.exits[0]), Show(one.exits[1])));
  }
  return finding;
}

}  // namespace

long double ParseNumber(const std::string& text) {
  char* end = nullptr;
  const long double number = std::strtold(text.c_str(), &end);
  if (end == text.c_str() || text.find_first_not_of(" \t\r", end - text.c_str()) != std::string::npos ||
      !std::isfinite(static_cast<double>(number))) {
    throw Error("'{}' is not a finite number", text);
  }
  return number;
}

bool IsProgram(const fs::path& file) {
  if (!fs::is_regular_file(file) || access(file.c_str(), X_OK) != 0) return false;
  const std::string name = file.filename();
  if (name.ends_with(".o") || name.ends_with(".so") || name.find(".so.") != std::string::npos) return false;
  const std::string content = ReadFile(file);
  return content.starts_with("\177ELF") || content.starts_with("#!");
}

Report ComparePrograms(const Programs& programs, const fs::path& output) {
  if (programs.start.empty()) throw Error("two programs need --start, with one value for each of their arguments");
  const Clock::time_point begin = Clock::now();
  Explorer explorer(programs);
  explorer.Explore();
  Report report{.check = "fp"};
  report.targets.push_back({.name = fmt::format("{} and {}", programs.files[0], programs.files[1]),
                            .executions = explorer.executions,
                            .seconds = Seconds(Clock::now() - begin).count()});
  for (const bool from_rounding : {false, true}) {
    std::vector<Case> cases = explorer.cases;
    std::erase_if(cases, [&](const Case& one) { return one.from_rounding != from_rounding; });
    if (cases.empty()) continue;
    std::ranges::sort(cases, std::greater(), [](const Case& one) { return std::tie(one.consequence, one.words); });
    Finding& finding = report.findings.emplace_back(Describe(programs, cases));
    const Json recipe = {
        {"programs", programs.files}, {"arguments", cases.front().words}, {"confined", programs.confined}};
    SaveFinding(finding, "", recipe, output);
  }
  if (explorer.last_digits > 0) {
    fmt::print("In {} the outputs differ only in the last digits of their numbers, which is no flip.\n",
               Counted(explorer.last_digits, "case"));
  }
  if (report.findings.empty()) {
    fmt::print("There are no cases that differ in {} around the start.{}\n", Counted(explorer.executions, "execution"),
               explorer.varied ? "" : " The first program's result never changed, so no boundary was reached.");
  }
  return report;
}

int ReplayPrograms(const SavedFinding& saved) {
  const Programs programs{.files = saved.recipe.at("programs"), .confined = saved.recipe.at("confined")};
  const Words words = saved.recipe.at("arguments");
  Runner runner(programs);
  const std::array<Exit, 2> exits = {runner.Run(0, words), runner.Run(1, words)};
  for (const int side : {0, 1})
    fmt::print("{} {} {}\n", programs.files[side], fmt::join(words, " "), Show(exits[side]));
  return Differ(exits[0], exits[1]) != Consequence::kNone;
}

}  // namespace harnessgen::fp
