#include "harnessgen/fp/programs.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include <cfloat>

#include "harnessgen/fp/program_runner.h"
#include "harnessgen/report/terminal.h"
#include "harnessgen/toolchain/error.h"
#include "mutators/bisection.h"
#include "mutators/random.h"
#include "mutators/scalar.h"

namespace harnessgen::fp {
namespace {

using Words = std::vector<std::string>;
using Clock = std::chrono::steady_clock;
using Case = ProgramRunner::Case;

class Explorer {
 public:
  explicit Explorer(const Programs& programs) : programs_(programs), runner_(programs), random_(programs.seed) {
    for (const std::string& word : programs.start) start_.push_back(static_cast<double>(ParseNumber(word)));
  }

  void Explore() {
    if (!Allowed(programs_.start)) throw Error("--start has a value that is outside its --range");
    const Case first = Try(programs_.start);
    runner_.RequireRan(first);
    for (const int side : {0, 1}) {
      if (Differ(first.exits[side], runner_.Run(side, programs_.start)) != Consequence::kNone) {
        throw Error("{} gives different results for the same values, so it cannot be compared", programs_.files[side]);
      }
    }
    Nudge();
    for (int round = 0; !Spent(); ++round) Cross(round);
    refused = !varied && cases.empty() && runner_.Refused(first);
  }

  std::vector<Case> cases;
  uint64_t executions = 0, last_digits = 0;
  bool varied = false;   // The first program has given two results.
  bool refused = false;  // It gives no sign of having read its values.

 private:
  bool Spent() const {
    constexpr uint64_t kUsual = 1000;
    constexpr int kEnough = 5;
    if (Interrupted()) return true;
    if (programs_.executions) return executions >= programs_.executions;
    if (programs_.time > Seconds(0)) return Clock::now() - begin_ >= programs_.time;
    return executions >= kUsual || std::ranges::count(cases, false, &Case::from_rounding) >= kEnough;
  }

  bool Allowed(const Words& words) const {
    return std::ranges::equal(words, programs_.limits, [](const std::string& word, const Limit& limit) {
      return limit.Allows(ParseNumber(word));
    });
  }

  Case Try(const Words& words) {
    ++executions;
    if (!Allowed(words)) return {};
    Case tried = runner_.Compare(words);
    if (tried.consequence == Consequence::kNone) {
      last_digits += tried.exits[0].out != tried.exits[1].out;
    } else {
      Add(tried);
    }
    return tried;
  }

  // The nearest value of that shape that argument `index` may take, or else its start.
  Ordinal Within(const Shape& shape, size_t index, long double value) const {
    const Limit& limit = programs_.limits[index];
    value = std::clamp(std::copysign(std::max(std::abs(value), value == 0 ? 0 : limit.least), value), limit.low,
                       limit.high);
    for (const int step : {0, 1, -1}) {
      if (limit.Allows(ToNumber(shape, FromNumber(shape, value) + step))) return FromNumber(shape, value) + step;
    }
    return FromNumber(shape, start_[index]);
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
      const Case floats = runner_.Compare(Spell(nearest));
      if (floats.consequence == Consequence::kNone) {
        const auto gap = [&](const Exit& exit) { return Gap(*ResultOf(floats.exits[0]), *ResultOf(exit)); };
        const int rounds = gap(tried.exits[0]) <= gap(tried.exits[1]) ? 0 : 1;
        tried.from_rounding = gap(runner_.Run(rounds, Spell(edge))) < gap(tried.exits[1 - rounds]) / 2;
      } else if (Allowed(floats.words)) {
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
      numbers.push_back(static_cast<double>(ToNumber(shape, Within(shape, numbers.size(), moved))));
    }
    const std::shared_ptr<Result> here = ResultOf(Try(Spell(numbers)).exits[0]);
    const size_t index = random_.Below(numbers.size());
    const double origin = numbers[index];
    const auto words = [&](Ordinal at) {
      numbers[index] = static_cast<double>(ToNumber(shape, at));
      return Spell(numbers);
    };
    const auto run = [&](Ordinal at) -> std::shared_ptr<Result> {
      ++executions;
      return Allowed(words(at)) ? ResultOf(runner_.Run(0, words(at))) : here;
    };
    // A real that changes may do so smoothly, so every other round goes on until something else does.
    const double least = round % 2 == 0 ? DBL_MAX : 0;
    for (int doublings = 2;; doublings += 3) {
      const double step = std::ldexp(spread * (origin == 0 ? 1 : origin), doublings);
      if (!(std::abs(step) < 1e3 * (std::abs(origin) + 1))) break;
      for (const Ordinal far : {Within(shape, index, origin + step), Within(shape, index, origin - step)}) {
        if (Spent()) return;
        std::array<std::shared_ptr<Result>, 2> ends = {here, run(far)};
        varied |= !Identical(*ends[0], *ends[1]);
        if (Gap(*ends[0], *ends[1]) <= least) continue;
        // A jump is in the half over which the result changes more.
        Bisection bisection(shape, {FromNumber(shape, origin), {false, NAN}}, {far, {true, NAN}});
        for (std::optional<Ordinal> at; !Spent() && (at = bisection.Ask());) {
          const std::shared_ptr<Result> middle = run(*at);
          const bool beyond = Gap(*ends[0], *middle) >= Gap(*middle, *ends[1]);
          ends[beyond] = middle;
          bisection.Tell(Sighting{beyond, NAN});
        }
        for (const Ordinal end : {bisection.nearer().at, bisection.farther().at}) {
          if (!Spent()) Try(words(end));
        }
        return;
      }
    }
  }

  const Programs& programs_;
  ProgramRunner runner_;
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
  if (name.ends_with(".o") || name.ends_with(".so") || name.contains(".so.")) return false;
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
    fmt::print("In {} the outputs differ only by the rounding of their numbers, which is no flip.\n",
               Counted(explorer.last_digits, "case"));
  }
  if (explorer.refused) {
    report.targets[0].problem =
        fmt::format("whatever the values, the first {}; does it take {}?",
                    Show(ProgramRunner(programs).Run(0, programs.start)), Counted(programs.start.size(), "number"));
  } else if (report.findings.empty()) {
    fmt::print("There are no cases that differ in {} around the start.{}\n", Counted(explorer.executions, "execution"),
               explorer.varied ? "" : " The first program's result never changed, so no boundary was reached.");
  }
  return report;
}

int ReplayPrograms(const SavedFinding& saved) {
  const Words words = saved.recipe.at("arguments");
  const Programs programs{.files = saved.recipe.at("programs"),
                          .confined = saved.recipe.at("confined"),
                          .limits = std::vector<Limit>(words.size())};
  ProgramRunner runner(programs);
  const Case tried = runner.Compare(words);
  runner.RequireRan(tried);
  for (const int side : {0, 1})
    fmt::print("{} {} {}\n", programs.files[side], fmt::join(words, " "), Show(tried.exits[side]));
  if (tried.consequence != Consequence::kNone) return 1;
  if (!tried.exits[0].err.empty() && runner.Refused(tried)) throw Error("the programs no longer take these values");
  return 0;
}

}  // namespace harnessgen::fp
