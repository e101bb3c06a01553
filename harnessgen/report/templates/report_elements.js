// The data, and the pieces that every view is made of. Text only ever enters the page as text nodes.
const {report, status, sources, rules} = JSON.parse(document.getElementById("data").textContent);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const digits = number => number.toLocaleString("en");
const counted = (count, noun) => `${digits(count)} ${noun}${count === 1 ? "" : "s"}`;
const clipped = (text, most) => text.length > most ? text.slice(0, most - 1) + "…" : text;
const sum = (list, value) => list.reduce((total, item) => total + (value(item) ?? 0), 0);
const section = (title, ...children) => html("section", {}, html("h2", {}, title), children);

function groups(list, key) {
  const map = new Map();
  for (const item of list) (map.get(key(item)) ?? map.set(key(item), []).get(key(item))).push(item);
  return map;
}

// A closed card is drawn when it is first opened, so that a large report loads at once.
function card(summary, content, open) {
  const element = html("details", {class: "card"}, html("summary", {}, summary));
  const draw = () => element.childElementCount === 1 && fill(element, {}, [content()]);
  element.addEventListener("toggle", draw);
  if (open) fill(draw(), {open: ""}, []);
  return element;
}

const table = (kind, headings, rows) =>
    html("div", {class: "scroll"},
         html("table", {class: kind}, html("thead", {}, headings.map(cells => html("tr", {}, cells))),
              html("tbody", {}, rows.map(cells => html("tr", {}, cells)))));

const linesOf = file => Object.hasOwn(sources, file) ? sources[file].replace(/^\ufeff/, "").split(/\r?\n/) : [];

const label = (x, y, anchor, text, most = 200) =>
    svg("text", {x, y, "text-anchor": anchor}, clipped(text, most), text.length > most && svg("title", {}, text));

const figure = (width, height, caption, ...shapes) =>
    html("figure", {}, svg("svg", {width, height, role: "img", "aria-label": caption}, shapes),
         html("figcaption", {}, caption));

// Axes around a plot. A tick is [position from 0 to 1, text]. Gives the shapes, and a point's place on the page.
function axes(width, height, xTicks, yTicks) {
  const left = 16 + 7.3 * Math.max(...yTicks.map(([, text]) => text.length));
  const x = share => left + share * (width - left - 32), y = share => height - 26 - share * (height - 40);
  const shapes = svg("g", {class: "axis"},
                     xTicks.map(([at, text]) => [svg("path", {d: `M${x(at)} ${y(0)}v5`}), label(x(at), y(0) + 19, "middle", text)]),
                     yTicks.map(([at, text]) => [svg("path", {d: `M${x(0)} ${y(at)}H${x(1)}`}), label(left - 8, y(at) + 4, "end", text)]));
  return {shapes, x, y};
}
