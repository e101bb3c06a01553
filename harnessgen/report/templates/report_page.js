// The page: the verdict, what could not be checked, the findings, and the targets.
const heading = (text, attributes = {}) => html("th", attributes, text);
const nameCell = name => html("td", {}, html("code", {}, name));

// ct: a column for each build, under its compiler.
function compilerGrid() {
  const checked = report.targets.filter(target => target.build);
  const split = build => [build.replace(/ -O\w*/g, ""), build.match(/ -O\w*/g)?.at(-1) ?? ""];
  const builds = [...new Set(checked.map(target => target.build))].sort((a, b) => split(a).join(" ") < split(b).join(" ") ? -1 : 1);
  const compilers = [...groups(builds, build => split(build)[0])];
  const cell = target => !target ? html("td", {})
      : target.rules?.length ? html("td", {class: "bad"}, target.rules.map(rule => rule.slice(3)).join("\n"))
      : target.problem ? html("td", {class: "doubt", title: target.problem}, "?") : html("td", {class: "good"}, "ok");
  const rows = [...groups(checked, target => target.name)].map(([name, runs]) => [nameCell(name), builds.map(build => cell(runs.find(run => run.build === build)))]);
  const headings = [[heading("", {rowspan: 2}), compilers.map(([name, own]) => heading(name, {colspan: own.length}))], builds.map(build => heading(split(build)[1]))];
  return rows.length > 0 && section("Compilers", table("grid", headings, rows));
}

// fp: a column for each pair of builds.
function pairGrid() {
  const checked = report.targets.filter(target => Array.isArray(target.pairs));
  const names = [...new Set(checked.flatMap(target => target.pairs.map(pair => pair.name)))];
  const cell = pair => !pair ? html("td", {}) : html("td", {
    class: pair.verdict.includes("flip") ? "bad" : pair.verdict === "unknown" ? "doubt" : pair.verdict === "-" ? "faint" : "good",
    title: pair.reason || pair.builds.join("\n"),
  }, pair.verdict);
  const rows = checked.map(target => [nameCell(target.name), names.map(name => cell(target.pairs.find(pair => pair.name === name)))]);
  return rows.length > 0 && section("Pairs of builds", table("grid", [["", ...names].map(name => heading(name))], rows));
}

function targetTable() {
  const targets = report.targets.filter(target => target.executions > 0);
  const share = (part, whole) => whole === undefined ? undefined : [whole > 0 && html("meter", {value: part, max: whole}), `${digits(part)} of ${digits(whole)}`];
  const columns = [
    ["Build", target => target.build],
    ["Shard", target => target.shard],
    ["Branch outcomes", target => share(target.taken ?? target.reached, target.outcomes ?? target.branch_outcomes)],
    ...[["Tests", "tests"], ["Recipes", "recipes"], ["Touch sets", "touch_sets"], ["Executions", "executions"]]
        .map(([name, key]) => [name, target => target[key]?.toLocaleString("en"), "number"]),
    ["Seconds", target => target.seconds.toFixed(1), "number"],
  ].filter(([, value]) => targets.some(target => value(target) !== undefined));
  const rows = targets.map(target => [nameCell(target.name), columns.map(([, value, kind = ""]) => html("td", {class: kind}, value(target)))]);
  return rows.length > 0 && section("Targets", table("", [[heading("Target"), columns.map(([name, , kind = ""]) => heading(name, {class: kind}))]], rows));
}

function problems(title, targets) {
  return targets.length > 0 && section(title, table("", [], targets.map(target => [nameCell(target.name), html("td", {}, target.problem)])));
}

const accepted = report.accepted ?? [];
const verdict = report.idle ? "Nothing to check" : status === 2 ? "Inconclusive" : counted(report.findings.length, accepted.length ? "new finding" : "finding");
const facts = [counted(new Set(report.targets.filter(target => target.executions > 0).map(target => target.name)).size, "target"),
               counted(sum(report.targets, target => target.executions), "execution"),
               report.interrupted && "interrupted", report.shard && `shard ${report.shard}`, report.changed && `only what changed since ${report.changed}`];
document.title = `harnessgen ${report.check}: ${verdict}`;
fill(document.body, {}, [
  html("h1", {}, `harnessgen ${report.check}: `, html("span", {class: ["good", "bad", "doubt"][status]}, verdict)),
  html("p", {class: "faint"}, report.idle ?? facts.filter(Boolean).join(" · ")),
  problems("Could not be checked", report.targets.filter(target => target.problem && !target.skipped)),
  report.check === "ct" && compilerGrid(), report.check === "fp" && pairGrid(),
  report.findings.length > 0 && section("Findings", report.findings.map(findingCard)),
  accepted.length > 0 && section("Accepted", accepted.map(findingCard)),
  problems("Notes", report.targets.flatMap(target => (target.notes ?? []).map(problem => ({name: target.name, problem})))),
  targetTable(), timelineSection(), sourceSection(),
  problems("Skipped", report.targets.filter(target => target.skipped)),
]);
