#include "harnessgen/cover/test_file.h"

#include <re2/re2.h>
#include <sys/resource.h>

#include "harnessgen/cover/coverage.h"
#include "harnessgen/toolchain/error.h"
#include "harnessgen/toolchain/installation.h"

namespace harnessgen::cover {
namespace {

using Words = std::vector<std::string>;

constexpr size_t kWidth = 120;

// The user's text must not end the comment that it is put in, or run on into the next line.
std::string Commented(std::string text) {
  static const RE2 kRisky(R"(\*/|/\*|\?\?|[\n\r])");
  RE2::GlobalReplace(&text, kRisky, " ");
  return text;
}

// Breaks a long statement after commas that are outside literals.
std::string Wrapped(const std::string& statement) {
  std::string text = "  ";
  size_t line_start = 0, last_comma = 0;
  char quote = 0;
  for (size_t i = 0; i < statement.size(); ++i) {
    const char c = statement[i];
    text += c;
    if (quote && c == '\\') {
      text += statement[++i];
    } else if (c == quote || (!quote && (c == '"' || c == '\''))) {
      quote = quote ? '\0' : c;
    } else if (!quote && c == ' ' && i > 0 && statement[i - 1] == ',') {
      last_comma = text.size() - 1;
    }
    if (text.size() - line_start <= kWidth || last_comma <= line_start) continue;
    text.replace(last_comma, 1, "\n      ");
    line_start = last_comma + 1;
  }
  return text + '\n';
}

std::string Comment(const Program& program, const Spec& spec, const Test& test) {
  constexpr size_t kMostLines = 4;
  Words own, others;
  for (const uint32_t goal : test.purpose) {
    const uint32_t site = SiteOf(program, goal);
    const bool in_target = spec.definition && site >= spec.definition->first_site && site < spec.definition->end_site;
    const Place& place = program.site_sources[site].place;
    const std::string file = in_target ? "Line " : fs::path(place.file).filename().string() + ':';
    (in_target ? own : others)
        .push_back(Commented(fmt::format("{}{}: {}", file, place.line, DescribeGoal(program, goal))));
  }
  Words& lines = own.empty() ? others : own;
  if (lines.size() > kMostLines) lines.erase(lines.begin(), lines.end() - kMostLines);
  return lines.empty() ? "" : fmt::format("/* {} */\n", fmt::join(lines, "\n   "));
}

std::string Definition(const Test& test, size_t number) {
  Words checks;
  for (const std::string& check : test.checks) checks.push_back("EXPECT(" + check + ");");
  const bool uses_result = !test.result.empty() && std::ranges::any_of(test.checks, [](const std::string& check) {
    return RE2::PartialMatch(check, R"(\bresult\b)");
  });
  const std::string& call = test.construction.call;
  const std::string statement =
      test.throws ? "EXPECT_THROWS(" + call + ");" : (uses_result ? test.result + " = " : "(void)") + call + ';';
  return fmt::format("static void test_{}(void) {{\n{}}}\n", number, Body(test.construction, statement, checks));
}

// Generated text is harmless unless the target can take it for a path, a command or a process.
bool TouchesSystem(const Spec& spec) {
  static const RE2 kRisky(
      "(?:std::)?(?:system|popen|exec[lv]p?e?|posix_spawnp?|f?(?:re)?open(?:at)?(?:64)?|creat(?:64)?|(?:un|sym)?link(?:"
      "at)?|remove|rename(?:at)?|"
      "(?:mk|rm)dir(?:at)?|mk(?:nod|fifo|stemp|dtemp)|l?ch(?:mod|own)|truncate(?:64)?|kill(?:pg)?|connect|sendto|"
      "syscall|gzopen|"
      "filesystem::.*|basic_o?fstream.*)(?: .*)?");
  return std::ranges::any_of(spec.imports, [](const std::string& key) { return RE2::FullMatch(key, kRisky); });
}

// One program with the tests of all the suites.
std::string Text(const Subject& subject, const std::vector<Suite*>& suites, bool gtest) {
  std::string functions, table;
  std::vector<const Spec*> specs;
  for (size_t number = 1; const Suite* suite : suites) {
    specs.push_back(suite->spec);
    for (const Test& test : suite->tests) {
      functions += '\n' + Comment(subject.program, *suite->spec, test) + Definition(test, number);
      table += fmt::format("    {{test_{}, {}}},\n", number++,
                           test.exit_status ? std::to_string(*test.exit_status) : "RETURNS");
    }
  }
  const Suite& first = *suites[0];
  const bool confined = TouchesSystem(*first.spec) && !subject.options.unconfined;
  return FillTemplate("tests.c.in",
                      {{"function", Commented(first.spec->name)},
                       {"command", Commented(first.command)},
                       {"prologue", Prologue(specs, functions, suites.size() == 1 ? first.file.parent_path() : "")},
                       {"expectations", UsedParagraphs("expectations.c.in", functions)},
                       {"confinement", confined ? FillTemplate("confinement.c.in", {}) : ""},
                       {"call", confined ? "run_confined(hg_table[index].run)" : "hg_table[index].run()"},
                       {"functions", functions},
                       {"table", table},
                       {"ending", FillTemplate(gtest ? "gtest_entry.c.in" : "main.c.in", {{"id", first.spec->id}})}});
}

// Takes out of the suites what the output says has failed.
void DropFailures(const std::string& output, const std::vector<Suite*>& suites) {
  static const RE2 kFailure(R"(test_([0-9]+): (?:expectation ([0-9]+) fails|it does not end as expected))",
                            RE2::Latin1);
  re2::StringPiece rest = output;
  std::set<std::pair<size_t, size_t>> failures;  // Expectation 0 is how it ends.
  size_t number = 0;
  for (std::string check; RE2::FindAndConsume(&rest, kFailure, &number, &check);)
    failures.emplace(number, check.empty() ? 0 : std::stoul(check));
  number = 0;
  for (Suite* suite : suites) {
    const size_t dropped = std::erase_if(suite->tests, [&](Test& test) {
      ++number;
      std::erase_if(test.checks, [&, check = size_t{0}](const std::string&) mutable {
        return failures.contains({number, ++check});
      });
      return failures.contains({number, 0});
    });
    if (dropped > 0) {
      suite->warning = fmt::format(
          "{} left out, for ending differently with the system's compiler: the code may rely on undefined behaviour",
          Counted(dropped, "test was", "tests were"));
    }
  }
}

// Compiling a source takes far longer than its tests do, so the suites that include it are tried together.
void Verify(const Subject& subject, const std::vector<Suite*>& suites, PlainBuild& build) {
  const ScratchFolder scratch(build.folder());
  const fs::path file = suites.size() == 1 ? suites[0]->file : scratch.path() / suites[0]->file.filename();
  WriteFile(file, Text(subject, suites, false));
  const Exit built = build.Link(*suites[0]->spec, file, scratch.path() / "tests");
  if (built.ok()) {
    Invocation run = PlainRun(scratch.path() / "tests", scratch.path(), !subject.options.unconfined);
    // Each test is a process. One that rests on undefined behaviour may never end when this compiler builds it.
    run.before_exec = [confine = run.before_exec] {
      constexpr rlimit kProcessorSeconds{4, 4};
      setrlimit(RLIMIT_CPU, &kProcessorSeconds);
      confine();
    };
    DropFailures(Run(run, Seconds(600)).err, suites);
  } else if (suites.size() == 1) {
    suites[0]->warning = "its tests do not build with the system's compiler:\n" + built.err.substr(0, 600);
  } else {
    const auto middle = suites.begin() + std::ssize(suites) / 2;
    Verify(subject, {suites.begin(), middle}, build);
    Verify(subject, {middle, suites.end()}, build);
  }
}

fs::path TestFile(const fs::path& folder, const Spec& spec) {
  return folder / (spec.id + (spec.unit->source.is_cxx ? "_test.cpp" : "_test.c"));
}

fs::path GoogleTestFile(const fs::path& folder, const Spec& spec) { return folder / (spec.id + "_gtest.cpp"); }

std::string GoogleTests(const Spec& spec, size_t count) {
  std::string cases;
  for (size_t index = 0; index < count; ++index)
    cases += fmt::format("TEST({0}, Test{1}) {{ EXPECT_TRUE({0}_test_passes({2})); }}\n", spec.id, index + 1, index);
  return FillTemplate("gtest.cpp.in", {{"id", spec.id}, {"cases", cases}});
}

}  // namespace

std::string Body(const Construction& construction, const std::string& call, const Words& after) {
  std::string text;
  for (const std::string& statement : construction.statements + Words{call} + after + construction.cleanup)
    text += Wrapped(statement);
  return text;
}

void RefuseToReplaceOwnTests(const Subject& subject) {
  const fs::path folder = fs::path(subject.options.output) / "tests";
  for (const Spec& spec : subject.specs) {
    if (!spec.problem.empty() || !subject.options.writes_tests) continue;
    for (const fs::path& file : {TestFile(folder, spec), GoogleTestFile(folder, spec)}) {
      if (fs::exists(file) && !RE2::PartialMatch(ReadFile(file), R"(\A.*enerated by harnessgen)"))
        throw Error("{} would be replaced, but harnessgen did not write it; choose another folder with -o",
                    file.string());
    }
  }
}

void WriteTests(const Subject& subject, std::vector<Suite>& suites, PlainBuild& build) {
  constexpr size_t kMostTogether = 1500;
  const fs::path folder = (subject.options.writes_tests ? fs::path(subject.options.output) : build.folder()) / "tests";
  if (build.annotated()) {
    for (const char* header : {"harnessgen.h", "ct-fuzz.h", "austin.h"})
      WriteFile(folder / header, ReadFile(Resource("include") / header));
  }
  std::map<std::pair<std::vector<const Unit*>, bool>, std::pair<size_t, size_t>> open;  // A batch and its tests.
  std::vector<std::vector<Suite*>> batches;
  for (Suite& suite : suites) {
    if (!suite.spec) continue;
    const Spec& spec = *suite.spec;
    suite.file = TestFile(folder, spec);
    suite.command = build.CommandLine(spec, suite.file, subject.options.gtest ? GoogleTestFile(folder, spec) : "");
    if (suite.tests.empty()) continue;
    auto& [batch, tests] = open[{IncludedUnits(spec), TouchesSystem(spec)}];
    if (tests == 0 || tests > kMostTogether) {
      std::tie(batch, tests) = std::pair(batches.size(), 0);
      batches.emplace_back();
    }
    batches[batch].push_back(&suite);
    tests += suite.tests.size();
  }
  ParallelFor(batches.size(), subject.options.threads(), [&](size_t index) {
    if (!Interrupted()) Verify(subject, batches[index], build);
  });
  for (Suite& suite : suites) {
    if (!suite.spec) continue;
    WriteFile(suite.file, Text(subject, {&suite}, subject.options.gtest));
    if (subject.options.gtest)
      WriteFile(GoogleTestFile(folder, *suite.spec), GoogleTests(*suite.spec, suite.tests.size()));
  }
}

}  // namespace harnessgen::cover
