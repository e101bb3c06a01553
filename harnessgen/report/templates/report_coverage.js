// cover's views: the branch outcomes taken as the search went on, and the source shaded by outcome.
function timeline(targets, height) {
  const gains = targets.flatMap(({timeline = []}) => timeline.map(([at, taken], i) => [at, taken - (timeline[i - 1]?.[1] ?? 0)]));
  const total = sum(gains, gain => gain[1]), last = targets.reduce((most, target) => Math.max(most, target.executions), 1);
  if (total === 0) return null;
  const decades = Math.max(1, Math.ceil(Math.log10(last))), share = at => Math.log10(Math.max(at, 1)) / decades;
  const compact = new Intl.NumberFormat("en", {notation: "compact"});
  const xTicks = Array.from({length: decades + 1}, (_, i) => [i / decades, compact.format(10 ** i)]);
  const {shapes, x, y} = axes(760, height, xTicks, [0, Math.round(total / 2), total].map(n => [n / total, digits(n)]));
  let taken = 0;
  const steps = gains.sort((a, b) => a[0] - b[0]).map(([at, gain]) => `H${x(share(at))}V${y((taken += gain) / total)}`);
  return figure(760, height, "Up: branch outcomes taken, in the target and in what it calls. Across: executions of each target.",
                shapes, svg("path", {class: "first timeline", d: `M${x(0)} ${y(0)}${steps.join("")}H${x(share(last))}`}));
}

function timelineSection() {
  const searched = report.targets.filter(target => target.timeline?.length);
  if (searched.length === 0) return null;
  const choice = html("select", {"aria-label": "Target"}, html("option", {}, "All targets, added up"),
                      searched.map(target => html("option", {}, target.name)));
  const plot = html("div", {}, timeline(searched, 200));
  choice.onchange = () => plot.replaceChildren(timeline(choice.selectedIndex ? [searched[choice.selectedIndex - 1]] : searched, 200) ?? "It has no branches.");
  return plot.firstChild && section("Coverage over time", searched.length > 1 && choice, plot);
}

// Shards may each reach a condition, and take different outcomes of it.
function conditions() {
  return [...groups(report.branches ?? [], branch => `${branch.file}:${branch.line}:${branch.site}`).values()].map(copies => ({
    ...copies[0],
    outcomes: Object.keys(copies[0].outcomes).map(name => ({name, call: copies.map(copy => copy.outcomes[name]).find(Boolean)})),
  }));
}

function tally(list) {
  const outcomes = list.flatMap(condition => condition.outcomes), taken = outcomes.filter(outcome => outcome.call).length;
  return {taken, all: outcomes.length, shade: taken === outcomes.length ? "good" : taken ? "doubt" : "bad"};
}

function shadedLine(text, number, list) {
  if (!list) return html("div", {class: "line", "data-line": number}, text);
  const {taken, all, shade} = tally(list);
  const outcomes = list.map(({condition, outcomes}) => outcomes.map(({name, call}) =>
      html("div", {class: `outcome ${call ? "good" : "bad"}`}, `${condition} is ${name}: `, html("span", {}, call ?? "no test takes this"))));
  return html("details", shade === "doubt" ? {open: ""} : {},
              html("summary", {class: `line ${shade}`, "data-line": number}, text, html("span", {class: "tally"}, `${taken}/${all}`)),
              outcomes);
}

function sourceSection() {
  const files = [...groups(conditions(), condition => condition.file)].sort(([a], [b]) => a.localeCompare(b));
  const cards = files.map(([file, list]) => {
    const {taken, all, shade} = tally(list);
    const content = () => {
      const byLine = groups(list, condition => condition.line), lines = linesOf(file);
      const numbers = lines.length ? lines.map((_, index) => index + 1) : [...byLine.keys()];
      return html("div", {class: "source"}, numbers.map(n => shadedLine(lines[n - 1] ?? byLine.get(n)[0].condition, n, byLine.get(n))));
    };
    return card([html("code", {}, file), " ", html("span", {class: shade}, `${digits(taken)} of ${counted(all, "outcome")}`)], content, files.length <= 3);
  });
  return cards.length > 0 && section("Source", html("p", {class: "faint"}, "Open a shaded line to see the call that takes each of its outcomes."), cards);
}
