// A finding: its source, its details, and a picture in its own check's terms.
function excerpt({file, line}) {
  const first = Math.max(line - 3, 1), lines = line ? linesOf(file).slice(first - 1, line + 2) : [];
  return html("div", {class: "source"}, lines.map((text, i) => html("div", {class: first + i === line ? "line bad" : "line", "data-line": first + i}, text)));
}

// ct: two calls that run alike up to one instruction.
function parting({instructions: [{disassembly, at, visit, calls}]}) {
  const arms = calls.map(({call, seen}, side) => {
    const y = side ? 112 : 32;
    return svg("g", {class: side ? "second" : "first"},
               svg("path", {d: `M0 ${68 + 8 * side}H380C420 ${68 + 8 * side} 410 ${y} 450 ${y}H1000`}),
               label(456, y - 8, "start", `call ${side + 1}: ${seen}`, 74), label(456, y + 17, "start", call, 74));
  });
  return figure(1000, 136, `Where the two traces part: ${visit > 1 ? `run ${digits(visit)}` : "the first run"} of this instruction.`, arms,
                svg("rect", {x: 80, y: 50, width: 300, height: 44, rx: 6, class: "bad"}),
                label(230, 68, "middle", disassembly, 40), svg("g", {class: "axis"}, label(230, 85, "middle", at, 40)));
}

// fp: what each build gives while one input moves through the flip. A value is null where it is no finite number.
function flipPlot({plot: {variable, output, points}, builds}) {
  const values = points.flatMap(point => point.values).filter(value => value !== null);
  if (values.length === 0) return null;
  const low = Math.min(...values), high = Math.max(...values), span = high - low || 1;
  const precision = [4, 7, 10, 13].find(n => low === high || low.toPrecision(n - 1) !== high.toPrecision(n - 1)) ?? 17;
  const share = index => (index + 0.5) / points.length, middle = points.findIndex(point => point.ulps === 0);
  const xTicks = points.flatMap(({ulps}, i) => (i - middle) % 4 ? [] : [[share(i), (ulps > 0 ? "+" : "") + ulps.toLocaleString("en", {notation: "compact"})]]);
  const gaps = points.some(point => point.values.includes(null));
  const level = value => value === null ? 1 : (high === low ? 0.4 : (value - low) / span * (gaps ? 0.75 : 0.9)) + 0.05;
  const yTicks = [...new Set([low, high])].map(value => [level(value), String(Number(value.toPrecision(precision)))]);
  const {shapes, x, y} = axes(900, 220, xTicks, gaps ? [...yTicks, [1, "no number"]] : yTicks);
  const bands = points.map(({flips}, i) => flips && svg("rect", {class: "flip", x: x(i / points.length), y: y(1), width: x(1 / points.length) - x(0), height: y(0) - y(1)}));
  const curves = [0, 1].map(side => {
    const places = points.map(({values}, i) => [x(share(i)), y(level(values[side]))]);
    return svg("g", {class: side ? "second" : "first"}, svg("path", {class: side ? "dashed" : "", d: "M" + places.join("L")}),
               places.map(([cx, cy], i) => svg("circle", {cx, cy, r: side ? 2.5 : 4.5}, svg("title", {}, `${variable} = ${points[i].input}: ${points[i].values[side] ?? "no number"}`))),
               label(x(0), 234 + 16 * side, "start", `● ${builds[side].command}`, 110));
  });
  return figure(900, 258, `Up: ${output} in each build. Across: ULPs from ${variable} = ${points[middle].input}. Shaded: where the condition flips.`, bands, shapes, curves);
}

// deps: the files around the faulty edge, each to the right of what it is made from.
function buildGraph({graph: {nodes, edges}}) {
  const depth = new Map(nodes.map(node => [node.id, 0]));
  for (let round = 0; round < Math.min(nodes.length - 1, 4); ++round) {
    for (const {from, to} of edges) depth.set(to, Math.max(depth.get(to), depth.get(from) + 1));
  }
  const columns = [...groups(nodes, node => depth.get(node.id))].sort(([a], [b]) => a - b).map(([, column]) => column);
  const height = 38 * Math.max(...columns.map(column => column.length)) + 12, places = new Map();
  let left = 2;
  for (const column of columns) {
    const width = 20 + 7.3 * Math.min(32, Math.max(...column.map(node => node.id.length)));
    column.forEach((node, row) => places.set(node.id, {left, width, y: height / 2 + 38 * (row - (column.length - 1) / 2)}));
    left += width + 130;
  }
  const lines = edges.map(({from, to, kind}) => {
    const a = places.get(from), b = places.get(to), start = a.left + a.width, end = b.left - 7, middle = (start + end) / 2;
    const faulty = kind !== "declared" && kind !== "read", bend = end - start > 130 && a.y === b.y ? 26 : 0;
    return svg("g", {class: faulty ? "bad edge" : "faint edge"},
               svg("path", {class: kind === "read" ? "dashed" : "", d: `M${start} ${a.y}C${middle} ${a.y + bend} ${middle} ${b.y + bend} ${end} ${b.y}`}),
               svg("polygon", {points: `${end},${b.y - 4} ${end + 7},${b.y} ${end},${b.y + 4}`, fill: "currentColor"}),
               faulty && label(start + 8, a.y - 7, "start", kind));
  });
  const boxes = nodes.map(({id, role, generated}) => {
    const {left, width, y} = places.get(id);
    return svg("g", {class: role === "neighbour" ? "faint node" : "bad node"},
               svg("rect", {x: left, y: y - 13, width, height: 26, rx: generated ? 2 : 13}), label(left + width / 2, y + 4, "middle", id, 32));
  });
  return figure(Math.max(left - 126, 1), height, "Round: a source. Square: a file that the build makes. Solid: a declared edge. Dashed: a read that is not declared.", lines, boxes);
}

function findingCard(finding, index) {
  const place = finding.file ? finding.file + (finding.line ? `:${finding.line}` : "") : finding.target;
  const details = [["target", finding.target], ...finding.details, ["reproduce", finding.replay], ["fingerprint", finding.fingerprint]];
  const content = () => [
    html("p", {class: "faint"}, finding.reason ? `Accepted: ${finding.reason}` : rules[finding.rule]),
    excerpt(finding),
    finding.instructions && parting(finding), finding.plot && flipPlot(finding), finding.graph?.nodes.length > 0 && buildGraph(finding),
    html("dl", {}, details.map(([name, text]) => [html("dt", {}, name), html("dd", {}, text)])),
  ];
  return card([html("span", {class: `rule ${finding.reason ? "faint" : "bad"}`}, finding.rule), html("code", {}, place), " ", finding.message],
              content, index < 10 && !finding.reason);
}
